#include "bench/explain/search.hpp"

#include <algorithm>
#include <cmath>

namespace assay::explain {
namespace {

Moved with_first(Moved moved, size_t count) {
  for (size_t index = 0; index < count; ++index) moved.insert(index);
  return moved;
}

class Search {
 public:
  Search(size_t count, double gap, const Blend& blend)
      : count_(count),
        bound_(closed_within(gap)),
        blend_(blend),
        slow_(blend({}).value_or(nullptr)),
        fast_(blend(with_first({}, count)).value_or(nullptr)) {}

  /// The last of the shortest run of suspects that closes the gap is needed. Keep it, and look
  /// among those before it. So k causes among n differences take about k log n builds.
  [[nodiscard]] Moved narrow() const {
    Moved needed;
    for (size_t limit = count_; limit > 0 && (needed.empty() || !closes(needed));) {
      limit = shortest_closing(needed, limit) - 1;
      needed.insert(limit);
    }
    return needed;
  }

  /// Times it all afresh, so that no choice rests on the runs that suggested it.
  [[nodiscard]] Solution confirm(const Moved& suggested) const {
    Solution solution;
    Moved moved = suggested;
    for (const size_t index : suggested) {
      Moved others = moved;
      others.erase(index);
      const auto without = blend_(others);
      const auto with = blend_(moved);
      if (!without || !with) {
        solution.culprits.push_back({index});
      } else if (const Ratio loss = duel(*without, *with, level_within).ratio;
                 loss.differs() && loss.value > std::sqrt(bound_)) {
        solution.culprits.push_back({index, std::log(loss.value)});
      } else {
        moved = others;
      }
    }
    const auto cured = blend_(moved);
    if (moved.empty() || !cured) return {};
    const double gain = suggested.size() == 1
                            ? solution.culprits[0].share.value_or(0)
                            : std::log(duel(slow_, *cured, level_within).ratio.value);
    if (moved.size() < count_) solution.rest = duel(*cured, fast_, bound_).ratio;
    const double rest = std::max(std::log(solution.rest.value), 0.0);
    if (gain <= std::max(rest, std::log(bound_))) return {};
    solution.share = gain / (gain + rest);
    for (Culprit& culprit : solution.culprits) {
      if (culprit.share) culprit.share = std::min(*culprit.share, gain) / (gain + rest);
    }
    std::ranges::stable_sort(solution.culprits, std::greater(), &Culprit::share);
    return solution;
  }

 private:
  [[nodiscard]] bool closes(const Moved& moved) const {
    if (moved.size() == count_) return true;
    const auto timer = blend_(moved);
    return timer && duel(*timer, fast_, bound_).ratio.value < bound_;
  }

  /// `needed` with the first `limit` is known to close the gap. The likeliest come first, so the
  /// steps start small.
  [[nodiscard]] size_t shortest_closing(const Moved& needed, size_t limit) const {
    size_t open = 0;
    while (limit - open > 1) {
      const size_t middle = std::min(std::max(2 * open, size_t{1}), (open + limit) / 2);
      (closes(with_first(needed, middle)) ? limit : open) = middle;
    }
    return limit;
  }

  size_t count_;
  double bound_;
  const Blend& blend_;
  Timer slow_;
  Timer fast_;
};

}  // namespace

bool Solution::only_together() const {
  double sum = 0;
  for (const Culprit& culprit : culprits) sum += culprit.share.value_or(0);
  return culprits.size() > 1 && sum > 1.5 * share;
}

Moved Solution::moved() const {
  Moved indices;
  for (const Culprit& culprit : culprits) indices.insert(culprit.index);
  return indices;
}

double closed_within(double gap) {
  constexpr double by_layout = 1.2;  // Where code and data happen to lie can do nearly this much.
  return std::min(by_layout, std::cbrt(gap));
}

Solution find_culprits(size_t count, double gap, const Blend& blend) {
  const Search search(count, gap, blend);
  Solution solution = search.confirm(search.narrow());
  // One disturbed comparison can send a bisection astray.
  return solution.culprits.empty() ? search.confirm(search.narrow()) : solution;
}

}  // namespace assay::explain
