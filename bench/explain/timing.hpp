// Comparing builds by interleaved runs, for only as long as it takes to decide.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "bench/report/ratio.hpp"

namespace assay::explain {

/// Runs one build once, and gives its seconds.
using Timer = std::function<double()>;

struct Duel {
  Ratio ratio;  ///< The first's time over the second's.
  std::array<std::vector<double>, 2> seconds{};
};

/// The chance that the true ratio lies outside an interval.
inline constexpr double risk = 0.01;

/// Runs both in turn until the interval lies clear of `bound` and of its inverse, or time is up.
Duel duel(const Timer& first, const Timer& second, double bound);

/// As `duel`, and goes on for a few seconds while the interval is wide. For figures that are shown.
Duel close_duel(const Timer& first, const Timer& second, double bound);

}  // namespace assay::explain
