#include "bench/flags/linker.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <utility>

namespace assay::explain {
namespace {

using Options = std::span<const std::string_view>;

constexpr std::string_view writing_options[] = {"Map",
                                                "dependency-file",
                                                "o",
                                                "output",
                                                "out-implib",
                                                "reproduce",
                                                "why-extract",
                                                "print-archive-stats",
                                                "print-symbol-counts",
                                                "time-trace-file",
                                                "opt-remarks-filename",
                                                "thinlto-cache-dir"};
constexpr std::string_view reading_options[] = {"version-script",
                                                "T",
                                                "script",
                                                "dynamic-list",
                                                "export-dynamic-symbol-list",
                                                "just-symbols",
                                                "retain-symbols-file",
                                                "symbol-ordering-file",
                                                "section-ordering-file",
                                                "L",
                                                "library-path",
                                                "rpath-link"};
constexpr std::string_view naming_options[] = {"soname", "h", "exclude-libs"};

/// The linker takes a long option with one dash or two.
bool is_one_of(Options options, std::string_view word) {
  if (!word.starts_with('-')) return false;
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return std::ranges::contains(options, word);
}

Words linker_words(const Flag& flag, size_t start) {
  const std::string list = flag.text.substr(start);
  if (flag.reader != Dialect::nvcc) return flag.value_at > 0 ? Words{list} : list_items(list);
  Words words;
  for (const std::string& item : list_items(list)) words = words + split_words(item);
  return words;
}

/// Replaces each word with `edit(word, the word before)`, or drops it if that is empty.
void edit_linker_words(std::vector<Flag>& flags,
                       std::string (*edit)(const std::string&, const std::string&)) {
  constexpr std::string_view list_start = "-Wl,";
  std::string before;
  for (Flag& flag : flags) {
    const bool listed = flag.text.starts_with(list_start);
    if (!listed && !flag.text.starts_with("-Xlinker ")) continue;
    const size_t start = listed ? list_start.size() : flag.value_at;
    const Words words = linker_words(flag, start);
    Words edited;
    for (const std::string& word : words) {
      std::string kept = edit(word, std::exchange(before, word));
      if (!kept.empty()) edited.push_back(std::move(kept));
    }
    if (edited == words) continue;
    flag.text.resize(edited.empty() ? 0 : start);
    flag.text += fmt::format("{}", fmt::join(edited, ","));
  }
  std::erase_if(flags, [](const Flag& flag) { return flag.text.empty(); });
}

std::string unless_output(const std::string& word, const std::string& before) {
  const bool writes = is_one_of(writing_options, word.substr(0, word.find('='))) ||
                      word.starts_with("-o/") || is_one_of(writing_options, before);
  return writes ? "" : word;
}

/// Where in `word` a path to read starts, if anywhere.
size_t path_start(const std::string& word, const std::string& before) {
  if (is_one_of(reading_options, before)) return 0;
  if (word.starts_with('@')) return 1;
  if (!word.starts_with('-')) {
    const bool binary = word.ends_with(".a") || word.ends_with(".o") || word.ends_with(".so");
    return binary && !is_one_of(naming_options, before) ? 0 : std::string::npos;
  }
  const size_t equals = word.find('=');
  if (equals != std::string::npos && is_one_of(reading_options, word.substr(0, equals))) {
    return equals + 1;
  }
  return is_one_of(reading_options, word.substr(0, 2)) ? 2 : std::string::npos;
}

std::string rooted(const std::string& word, const std::string& before) {
  const size_t start = path_start(word, before);
  std::error_code error;
  if (start >= word.size() || !std::filesystem::exists(word.substr(start), error)) return word;
  return word.substr(0, start) + std::filesystem::absolute(word.substr(start)).string();
}

}  // namespace

void drop_linker_outputs(std::vector<Flag>& flags) { edit_linker_words(flags, unless_output); }

void root_linker_inputs(std::vector<Flag>& flags) { edit_linker_words(flags, rooted); }

}  // namespace assay::explain
