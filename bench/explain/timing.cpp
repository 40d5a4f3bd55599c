#include "bench/explain/timing.hpp"

namespace assay::explain {
namespace {

constexpr size_t fewest_pairs = 3;
constexpr size_t enough_pairs = 10;  // However long they take.
constexpr size_t most_pairs = 150;
constexpr double least_seconds = 0.25;
constexpr double most_seconds = 7;
constexpr double narrowing_seconds = 4;
constexpr double widest_reach = 1.3;

bool is_clear_of(const Ratio& ratio, double bound) {
  return ratio.low > bound || ratio.high < 1 / bound ||
         (ratio.low > 1 / bound && ratio.high < bound);
}

Duel run_duel(const Timer& first, const Timer& second, double bound, bool shown) {
  Duel duel;
  double spent = 0;
  for (size_t pairs = 1;; ++pairs) {
    // They take turns to go first, so that neither always finds the caches as the other left them.
    for (const size_t side : {pairs % 2, 1 - (pairs % 2)}) {
      spent += duel.seconds.at(side).emplace_back(side == 0 ? first() : second());
    }
    if (pairs < fewest_pairs) continue;
    duel.ratio = paired_ratio(duel.seconds[0], duel.seconds[1], risk);
    const double reach = duel.ratio.high / duel.ratio.value;
    const bool narrow = !shown || reach < (spent < narrowing_seconds ? level_within : widest_reach);
    const bool decided = spent > least_seconds && narrow && is_clear_of(duel.ratio, bound);
    if (decided || pairs == most_pairs || (pairs >= enough_pairs && spent > most_seconds)) {
      return duel;
    }
  }
}

}  // namespace

Duel duel(const Timer& first, const Timer& second, double bound) {
  return run_duel(first, second, bound, false);
}

Duel close_duel(const Timer& first, const Timer& second, double bound) {
  return run_duel(first, second, bound, true);
}

}  // namespace assay::explain
