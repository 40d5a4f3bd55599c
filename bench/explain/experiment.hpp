// Builds a program in two ways, and proves why one is slower.
#pragma once

#include "bench/explain/workshop.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

struct Question {
  Words sources;
  std::array<std::string, 2> commands;
  RunOptions run{};
  /// This machine's compute capability, or 0. It is asked for only if there are kernels.
  std::function<int()> card;
  std::function<void(const std::string&)> tell;  ///< Of progress.
};

Explanation explain_by_experiment(const Question& question);

}  // namespace assay::explain
