#include "bench/flags/compile.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "bench/flags/linker.hpp"
#include "datasets/base/read_file.hpp"

namespace assay::explain {
namespace {

constexpr int most_files = 32;
constexpr std::uintmax_t largest_file = 1 << 20;

// NOLINTBEGIN(misc-no-recursion): lists and files of flags nest, and `most_files` bounds the depth.
class CommandParser {
 public:
  CommandParser(Compile& compile, const Surroundings& surroundings)
      : compile_(compile), surroundings_(surroundings) {}

  /// What a run of words is read as, and where it came from.
  struct Context {
    Dialect reader;
    bool passed = false;
    std::string origin{};
  };

  void read(const Words& words, size_t from, const Context& context) {
    for (size_t at = from; at < words.size(); ++at) {
      const std::string& word = words[at];
      const bool for_cl = context.reader == Dialect::msvc && word.starts_with('/');
      if (word.starts_with('@')) {
        read_options(word.substr(1), context);
      } else if (word.starts_with('-') || (for_cl && !is_source(word))) {
        take(read_flag(words, at, context.reader), context);
      } else if (is_source(word)) {
        compile_.sources.push_back(word);
      } else if (!word.empty()) {
        compile_.flags.push_back(input_file(word));
      }
    }
  }

  void read_variable(std::string_view name) {
    std::string_view value;
    for (const std::string_view entry : surroundings_.variables) {
      if (entry.substr(0, entry.find('=')) == name) value = entry.substr(name.size() + 1);
    }
    read(split(value), 0, {Dialect::nvcc, false, std::string(name)});
  }

 private:
  [[nodiscard]] Words split(std::string_view text) const {
    return surroundings_.windows ? split_windows_words(text) : split_words(text);
  }

  void take(Flag flag, const Context& context) {
    const Role role = flag.rule->role;
    flag.passed = context.passed;
    flag.origin = context.origin;
    if (role == Role::no_code) compile_.makes_code = false;
    if (role == Role::language) compile_.language = flag.value();
    if (flag.text == "-dc" || flag.text == "--device-c") {
      take(flag_of("-rdc=true", Dialect::nvcc), context);
    }
    const bool lists = role == Role::macro || role == Role::path || role >= Role::for_host;
    if (lists && context.reader == Dialect::nvcc && flag.value_at > 0) {
      for (const std::string& item : list_items(flag.value())) take_item(flag, item, context);
    } else if (role < Role::dropped) {
      compile_.flags.push_back(std::move(flag));
    }
  }

  void take_item(const Flag& list, const std::string& item, const Context& context) {
    if (list.rule->role == Role::file) {
      read_options(item, context);
    } else if (list.rule->role == Role::for_host) {
      // nvcc leaves it to a shell to split these, so the words of all items run together.
      host_words_ = host_words_ + split(item);
      const bool on_windows = surroundings_.windows && !compile_.program.starts_with('/');
      const bool for_cl = on_windows || (item.starts_with('/') && host_words_.size() == 1);
      if (!awaits_value(host_words_)) {
        read(std::exchange(host_words_, {}), 0,
             {for_cl ? Dialect::msvc : Dialect::gnu, true, context.origin});
      }
    } else if (list.rule->role == Role::for_ptxas) {
      for (const std::string& word : split(item)) compile_.flags.push_back(list.with(word));
    } else {
      compile_.flags.push_back(list.with(item));
    }
  }

  static bool awaits_value(const Words& words) {
    if (words.empty() || !words.back().starts_with('-')) return false;
    size_t at = 0;
    read_flag({words.back(), ""}, at, Dialect::gnu);
    return at > 0 && words.back().size() > 1;
  }

  void read_options(const std::string& name, Context context) {
    const std::filesystem::path path = surroundings_.folder / name;
    std::error_code error;
    if (++files_ > most_files || file_size(path, error) > largest_file) {
      compile_.unread.push_back(name);
      return;
    }
    context.origin = name;
    read(split(read_file(path)), 0, context);
  }

  Compile& compile_;
  const Surroundings& surroundings_;
  Words host_words_;
  int files_ = 0;
};
// NOLINTEND(misc-no-recursion)

/// nvcc puts what -Xcompiler gives before its own flags, and passes no -O0 on.
void order_as_nvcc(std::vector<Flag>& flags) {
  std::ranges::stable_partition(flags, &Flag::passed);
  const auto own_level = [](const Flag& flag) {
    return !flag.passed && flag.rule->topic == optimisation_topic;
  };
  const auto last = std::find_if(flags.rbegin(), flags.rend(), own_level);
  if (last != flags.rend() && last->text == "-O0") std::erase_if(flags, own_level);
}

}  // namespace

bool is_source(std::string_view word) {
  constexpr std::array<std::string_view, 9> endings{".c",  ".cc", ".cpp", ".cxx", ".c++",
                                                    ".cu", ".C",  ".CPP", ".CU"};
  return std::ranges::any_of(endings, [&](auto ending) { return word.ends_with(ending); });
}

Compile parse_compile(const Words& words, const Surroundings& surroundings) {
  Compile compile{words.front(), compiler_dialect(words.front()).value_or(Dialect::gnu)};
  compile.flags.reserve(words.size());
  CommandParser parser(compile, surroundings);
  const bool nvcc = compile.dialect == Dialect::nvcc;
  if (nvcc) parser.read_variable(nvcc_prepend);
  parser.read(words, 1, {compile.dialect});
  if (nvcc) {
    parser.read_variable(nvcc_append);
    order_as_nvcc(compile.flags);
  }
  drop_linker_outputs(compile.flags);
  return compile;
}

}  // namespace assay::explain
