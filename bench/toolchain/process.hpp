#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/toolchain/command.hpp"

namespace assay {

struct Launch {
  Words arguments;                 ///< The first is the program, by its path or on PATH.
  Words environment{};             ///< NAME=VALUE, over this process's own.
  std::vector<int> descriptors{};  ///< Left open in the child.
  bool with_errors = false;        ///< Whether standard error joins `Ending::output`.
};

struct Ending {
  std::string output;  ///< Standard output.
  std::string fault;   ///< Empty if it exited with status 0.
  double processor_seconds = 0;
};

/// Runs a child to its end. It is killed if `progress` stands still for `patience` seconds, or if
/// this process dies.
Ending run_child(const Launch& launch, double patience,
                 const std::atomic<std::uint64_t>& progress = 0);

/// Runs a compiler or the like, and fails with all that it printed unless it succeeds.
Ending run_tool(const Words& command, const Words& environment = {});

}  // namespace assay
