// One side's way to build the program, and blends of the two.
#pragma once

#include "bench/flags/compile.hpp"

namespace assay::explain {

/// Takes a user's command apart. Paths come out absolute, so that it can run in another folder.
/// A source in it that differs from one of `sources` only by its extension stands for that one.
Compile plan_build(const std::string& command, const Words& sources);

/// Its NAME=VALUE words, and blanks for nvcc's variables, whose flags it already holds.
Words environment_of(const Compile& build);

/// The command that compiles `source`, without -o.
Words compile_command(const Compile& build, const std::string& source);

/// The command that links `objects`, without -o.
Words link_command(const Compile& build, const Words& objects);

/// Splits a command, and refuses what only a shell could run.
Words words_without_shell(const std::string& command);

}  // namespace assay::explain
