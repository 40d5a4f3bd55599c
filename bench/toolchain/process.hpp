#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/toolchain/command.hpp"

namespace assay {

struct Launch {
  Words arguments;                 ///< The first is the program, by its path or on PATH.
  Words environment{};             ///< NAME=VALUE, over this process's own.
  std::vector<int> descriptors{};  ///< Left open in the child.
  bool with_errors = false;        ///< Whether standard error joins `Ending::output`.
  /// For a program that is not ours. It reads `input`, its standard error is kept, at most
  /// `most_output` bytes of each stream are, and whatever it starts ends with it.
  bool contained = false;
  std::string input = "/dev/null";
  std::string folder{};  ///< Where it runs; empty for here.
};

inline constexpr size_t most_output = size_t{16} << 20;

struct Ending {
  std::string output;  ///< Standard output.
  std::string fault;   ///< Empty if it exited with status 0.
  double processor_seconds = 0;
  double seconds = 0;
  std::string errors;  ///< Standard error, of a contained child.
  bool stalled = false;
};

/// The value of a variable under `environment`, which lies over this process's own; "" if unset.
std::string variable(std::string_view name, const Words& environment = {});

/// The parts of a list such as $PATH that are not empty.
Words search_path(std::string_view list);

/// The absolute path of a program that is given by its path or is on PATH.
std::optional<std::string> find_program(const std::string& name, const Words& environment = {});

/// From now on, Ctrl-C or a request to end makes `run_child` fail, so that destructors run.
void fail_on_interrupt();

/// Runs a child to its end. It is killed if `progress` stands still for `patience` seconds, or if
/// this process dies.
Ending run_child(const Launch& launch, double patience,
                 const std::atomic<std::uint64_t>& progress = 0);

/// Runs a compiler or the like, and fails with all that it printed unless it succeeds.
Ending run_tool(const Words& command, const Words& environment = {});

}  // namespace assay
