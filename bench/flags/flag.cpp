#include "bench/flags/flag.hpp"

#include <algorithm>
#include <array>
#include <cctype>

namespace assay::explain {
namespace {

constexpr Rule other_host_flag{"", "", Role::host};
constexpr Rule other_device_flag{"", "", Role::device};
constexpr Rule variable_rule{"", "", Role::environment};
constexpr Rule input_rule{"*", linking_topic, Role::link};

struct Spelling {
  std::string_view name;  ///< Without its first character, which for cl is - or /.
  char mark = 0;          ///< One of *+@=, or none.
  const Rule* rule = nullptr;
  bool nvcc_only = false;
  bool for_cl = false;
};

/// Takes the first spelling off `list`.
Spelling next_spelling(std::string_view& list, const Rule& rule) {
  std::string_view text = list.substr(0, list.find(' '));
  list.remove_prefix(std::min(text.size() + 1, list.size()));
  Spelling spelling{{}, 0, &rule, text.starts_with('!') || rule.role == Role::device};
  if (text.starts_with('!')) text.remove_prefix(1);
  if (std::string_view("*+@=").contains(text.back())) {
    spelling.mark = text.back();
    text.remove_suffix(1);
  }
  spelling.for_cl = text.starts_with('/');
  spelling.name = text.substr(1);
  return spelling;
}

/// The spellings whose names start with `initial`, longest first.
const std::vector<Spelling>& spellings_under(char initial) {
  static const auto index = [] {
    std::array<std::vector<Spelling>, 256> lists;
    for (const Rule& rule : flag_rules()) {
      for (std::string_view rest = rule.spellings; !rest.empty();) {
        const Spelling spelling = next_spelling(rest, rule);
        lists.at(static_cast<unsigned char>(spelling.name[0])).push_back(spelling);
      }
    }
    for (auto& list : lists) {
      std::ranges::stable_sort(list, std::greater(), [](const Spelling& spelling) {
        return std::pair(spelling.name.size(), spelling.nvcc_only);
      });
    }
    return lists;
  }();
  return index.at(static_cast<unsigned char>(initial));
}

const Spelling* look_up(std::string_view word, Dialect reader) {
  if (word.size() < 2) return nullptr;
  word.remove_prefix(1);
  for (const Spelling& spelling : spellings_under(word[0])) {
    if (spelling.for_cl != (reader == Dialect::msvc) || !word.starts_with(spelling.name)) continue;
    if (spelling.nvcc_only && reader != Dialect::nvcc) continue;
    const std::string_view rest = word.substr(spelling.name.size());
    if (rest.empty() || (spelling.mark == '=' ? rest[0] == '=' : spelling.mark != 0)) {
      return &spelling;
    }
  }
  return nullptr;
}

/// Gives a flag with a value the table's row for that very value, or for that macro.
void refine(Flag& flag) {
  const std::string_view text = flag.text;
  const size_t name_end = flag.rule->role == Role::macro ? text.find('=') : text.size();
  for (const std::string_view whole : {text, text.substr(0, name_end)}) {
    const Spelling* exact =
        look_up(whole, flag.reader == Dialect::msvc ? Dialect::gnu : flag.reader);
    if (exact != nullptr && exact->mark == 0) {
      flag.rule = exact->rule;
      return;
    }
  }
}

std::string escape_commas(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == ',' ? "\\," : std::string(1, c);
  return escaped;
}

}  // namespace

std::string Flag::topic() const {
  if (!rule->topic.empty()) return std::string(rule->topic);
  const std::string_view name = std::string_view(text).substr(0, text.find('='));
  if (rule->role == Role::macro) return std::string("-D").append(name.substr(2));
  if (rule->role == Role::environment) return std::string(name);
  if (!text.starts_with("-f") && !text.starts_with("-m")) return text;
  return text.substr(0, 2).append(name.substr(name.substr(2).starts_with("no-") ? 5 : 2));
}

std::string_view Flag::meaning() const {
  const std::string_view whole = text;
  if (rule->role == Role::macro && whole.ends_with("=1")) return whole.substr(0, whole.size() - 2);
  const bool synonyms =
      !rule->topic.empty() && rule->spellings.find_first_of("*+@=") == std::string::npos;
  return synonyms ? rule->spellings : whole;
}

Flag Flag::with(std::string_view other) const {
  Flag flag = *this;
  flag.text.replace(value_at, std::string::npos, other);
  refine(flag);
  return flag;
}

Words Flag::words_for(Dialect compiler) const {
  const Role role = rule->role;
  const bool for_nvcc = role == Role::device || role == Role::for_ptxas;
  if (role == Role::environment || (for_nvcc && compiler != Dialect::nvcc)) return {};
  Words words{text};
  if (value_at > 0 && text[value_at - 1] == ' ') {
    words = {text.substr(0, value_at - 1), std::string(value())};
  }
  if (compiler != Dialect::nvcc || for_nvcc) return words;
  if (text.starts_with("-Wl,")) return {"-Xlinker=" + text.substr(4)};
  const bool for_host = role == Role::host || role == Role::host_path || text == "-O";
  const bool wrapped = passed || (for_host && reader != Dialect::nvcc);
  for (std::string& word : words) {
    if (wrapped || role == Role::macro) word = (wrapped ? "-Xcompiler=" : "") + escape_commas(word);
  }
  return words;
}

Flag read_flag(const Words& words, size_t& at, Dialect reader) {
  const std::string& word = words[at];
  const Spelling* spelling = look_up(word, reader);
  if (spelling == nullptr) {
    return {reader == Dialect::nvcc ? &other_device_flag : &other_host_flag, word, 0, reader};
  }
  const Rule& rule = *spelling->rule;
  if (spelling->mark == 0 || spelling->mark == '*') return {&rule, word, 0, reader};

  std::string_view value = std::string_view(word).substr(spelling->name.size() + 1);
  if (value.starts_with('=')) {
    value.remove_prefix(1);
  } else if (value.empty() && at + 1 < words.size()) {
    value = words[++at];
  }
  std::string_view list = rule.spellings;
  const Spelling first = next_spelling(list, rule);
  Flag flag{&rule, "-", 0, reader};
  flag.text += first.name;
  if (first.mark != '+') flag.text += first.mark == '@' ? ' ' : '=';
  flag.value_at = static_cast<std::uint32_t>(flag.text.size());
  flag.text += value;
  refine(flag);
  return flag;
}

Flag flag_of(std::string_view text, Dialect reader) {
  size_t at = 0;
  return read_flag(split_words(text), at, reader);
}

bool is_assignment(std::string_view word) {
  const auto* end = std::ranges::find_if_not(
      word, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; });
  return end != word.begin() && end != word.end() && *end == '=';
}

Flag assignment(const std::string& word) { return {&variable_rule, word}; }

Flag input_file(const std::string& word) { return {&input_rule, word}; }

Words list_items(std::string_view list) {
  Words items(1);
  bool quoted = false;
  for (size_t i = 0; i < list.size(); ++i) {
    if (list[i] == '"') quoted = !quoted;
    if (list.substr(i).starts_with("\\,")) {
      items.back() += list[++i];
    } else if (list[i] == ',' && !quoted) {
      items.emplace_back();
    } else {
      items.back() += list[i];
    }
  }
  return items;
}

}  // namespace assay::explain
