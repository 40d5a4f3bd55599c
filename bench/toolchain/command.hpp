// Commands as words. None is ever given to a shell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Words = std::vector<std::string>;

/// Splits at blanks, with a POSIX shell's quotes and backslashes, and expands nothing.
Words split_words(std::string_view line);

/// Splits as Windows does, where a backslash is part of a path.
Words split_windows_words(std::string_view line);

/// A line that `split_words` or a shell turns back into `words`.
std::string join_words(const Words& words);

inline Words operator+(Words words, const Words& more) {
  words.append_range(more);
  return words;
}

}  // namespace assay
