// The smallest set of differences that closes a gap.
#pragma once

#include <optional>
#include <set>

#include "bench/explain/timing.hpp"

namespace assay::explain {

/// The differences that the slow side takes from the fast one, by their rank among the suspects.
using Moved = std::set<size_t>;

/// The slow side with some differences moved; nothing if that does not build or run.
using Blend = std::function<std::optional<Timer>(const Moved&)>;

struct Culprit {
  size_t index = 0;
  /// What opens again without it, of the gap. Nothing if the others do not work without it.
  std::optional<double> share{};
};

/// Shares are of the logarithm of the ratio, in which the effects of flags add up.
struct Solution {
  std::vector<Culprit> culprits{};  ///< The weightiest first. None if fresh runs did not confirm.
  double share = 0;
  Ratio rest{};  ///< The time with them moved, over the fast side's.

  /// Whether they do much more together than the sum of what each does alone.
  [[nodiscard]] bool only_together() const;

  [[nodiscard]] Moved moved() const;
};

/// The largest ratio to the fast side at which a gap of `gap` counts as closed.
double closed_within(double gap);

/// `gap` is the slow side's time over the fast side's, which is the blend of all `count`.
Solution find_culprits(size_t count, double gap, const Blend& blend);

}  // namespace assay::explain
