// An option, declared once for the parser, the help, the check of its value and the shell.
#pragma once

#include "algorithms/suggestion.hpp"

namespace assay {

class Settings;

struct Option {
  const char* name;
  /// Its alternatives, as in `first|FILE`, where capitals stand for the user's text. Empty for a
  /// flag.
  const char* value;
  const char* help;
  /// The words that `value` stands for, where they are kept elsewhere.
  Names (*names)(const Settings& settings) = nullptr;
};

/// The alternatives of an option's `value` that are words in themselves.
Names words_in(std::string_view value);

inline constexpr const char* dtype_value = "f32|f64";

/// The options of any algorithm that reads a table.
inline constexpr Option drop_option{"drop", "A,B", "leave these columns out"};
inline constexpr Option header_option{"header", "yes|no",
                                      "whether the first row of the file is names"};
inline constexpr Option delimiter_option{"delimiter", "comma|semicolon|tab|bar|space",
                                         "what divides the fields"};

}  // namespace assay
