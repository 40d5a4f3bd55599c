// What `bench explain` finds, from an experiment or from logs.
#pragma once

#include <array>
#include <optional>

#include "bench/report/ratio.hpp"
#include "bench/toolchain/command.hpp"

namespace assay::explain {

inline constexpr std::array<const char*, 2> side_names{"A", "B"};

struct Cause {
  std::string flag{};
  std::string symbol{};  ///< A function, macro, program or file, where no flag is to blame.
  std::string text{};
  std::string fix{};
  std::string cmake{};
  std::string bazel{};
  std::string origin{};
  std::optional<double> share{};  ///< Of the gap: what opens again without it.
  Words sources{};                ///< From logs: the first few that it touches.
};

struct Side {
  std::string given{};  ///< Its command, or its log's path.
  Words host{};         ///< The host compiler's true command.
  Words device{};       ///< One line for each run of cicc and ptxas.
  Words environment{};
  double seconds = 0;  ///< The median run.
  size_t sources = 0;  ///< In its log.
};

enum class Conclusion : std::uint8_t { explained, no_difference, unexplained, read };

struct Explanation {
  Conclusion conclusion = Conclusion::read;
  std::vector<Side> sides{};
  std::optional<Ratio> ratio{};  ///< A's time over B's.
  std::optional<bool> outputs_equal{};
  std::vector<Cause> causes{};
  std::optional<double> share{};  ///< Of the gap, that the causes close together.
  Words no_effect{};
  Words undecided{};  ///< Differences that may or may not matter.
  Words notes{};
};

}  // namespace assay::explain
