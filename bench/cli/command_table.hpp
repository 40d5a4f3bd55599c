// Every command of `bench`. The parser, the help, completion and suggestions all read this.
#pragma once

#include "algorithms/algorithm.hpp"
#include "bench/toolchain/command.hpp"
#include "datasets/base/error.hpp"

namespace assay {

struct Command {
  const char* name;  ///< Empty for a plain run.
  const char* summary;
  Option operand{"", "", ""};
  int least_operands = 0;
  int most_operands = 0;  ///< -1 for any number.
  std::span<const Option> options{};
  bool measures = false;  ///< Whether it also takes the options of a run.
  const char* notes = "";
  /// One a line. They run in order from any folder; {share} stands for the installed share/assay.
  const char* examples = "";
  Exit (*run)(const Words& operands, const Settings& settings) = nullptr;

  /// Its own options, and those of a run; of the algorithms' only `algo`'s, if that names one.
  [[nodiscard]] std::vector<Option> all_options(const std::string& algo = "") const;
  /// The end of its help.
  [[nodiscard]] std::string footer() const;
};

/// The plain run comes first.
std::span<const Command> command_table();

/// The plain run, unless `name` is that of another.
const Command& command_named(std::string_view name);

}  // namespace assay
