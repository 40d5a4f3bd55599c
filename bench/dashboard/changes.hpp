// Finds steps and slow drift in a series of times. docs/dashboard.md gives the method.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace assay::dashboard {

/// A step counts when it has this many times on each side.
inline constexpr std::size_t shortest_level = 3;
inline constexpr std::size_t fewest_commits = 2 * shortest_level;

struct Change {
  bool drift = false;
  /// Places in the series: those on either side of a step, or the ends of a drift.
  std::size_t from = 0;
  std::size_t to = 0;
  double ratio = 1;     ///< The time after it over the time before.
  bool undone = false;  ///< Whether the series ends back where it was before.
};

struct Trend {
  std::vector<Change> changes;
  std::vector<double> fitted;  ///< For each time, what is left without noise.
  /// Whether the last time is far slower than those before, too recently to be called a step.
  bool suspect = false;
};

/// `times` are positive, one for each commit, and oldest first.
Trend find_trend(std::span<const double> times);

}  // namespace assay::dashboard
