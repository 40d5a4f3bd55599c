// What could be typed next, for the shells' scripts in completion/, and what a stray word meant.
#pragma once

#include "bench/cli/command_table.hpp"

namespace assay {

/// `bench __complete WORDS...` prints the completions of the last word, which may be empty.
inline constexpr std::string_view complete_command = "__complete";

/// A line for each: the word, a tab and its help. The line `:files` asks the shell to add files.
std::string completions(const Words& typed);

/// Refuses a word that `command` does not take.
[[noreturn]] void refuse_word(const Command& command, const std::string& word);

}  // namespace assay
