// Apriori over bitmaps, as the textbook has it: join the frequent sets of one length, drop the
// candidates that have a rare subset, and count the rest. A backend does only the counting.
#pragma once

#include <compare>

#include "algorithms/itemsets/mining.hpp"

namespace assay::itemsets {

/// A bit for each basket, in `words` words for each frequent item.
struct Bitmaps {
  const u64* bits;
  size_t words;

  /// The baskets that hold `set`, among words `first`, `first` + `stride` and so on.
  [[nodiscard]] ASSAY_SHARED u32 support(const u32* set, size_t length, size_t first,
                                         size_t stride) const {
    u32 count = 0;
    for (size_t w = first; w < words; w += stride) {
      u64 common = ~u64{0};
      for (size_t i = 0; i < length; ++i) common &= bits[(set[i] * words) + w];
      count += bit_count(common);
    }
    return count;
  }
};

/// Sets the bits of 64 baskets, which share word `w` of each bitmap.
struct FillWord {
  const u32* starts;
  const u32* entries;
  const u32* column_of;
  u64* bits;
  size_t n;

  ASSAY_SHARED void operator()(size_t w) const {
    for (size_t i = w * 64; i < lesser(n, (w + 1) * 64); ++i) {
      for (u32 at = starts[i]; at < starts[i + 1]; ++at) {
        const u32 column = column_of[entries[at]];
        if (column != no_item) bits[(column * ceil_div(n, 64)) + w] |= u64{1} << (i % 64);
      }
    }
  }
};

/// Sets of one length, as ascending columns, in lexicographic order.
struct Level {
  size_t length = 1;
  std::vector<u32> sets;
  std::vector<u32> supports;

  [[nodiscard]] size_t size() const { return sets.size() / length; }
  [[nodiscard]] std::span<const u32> set(size_t i) const { return {&sets[i * length], length}; }

  /// The position of `longer` less its item at `skipped`, or `size()`.
  [[nodiscard]] size_t find(std::span<const u32> longer, size_t skipped) const {
    const auto order = [&](size_t i) {
      for (size_t j = 0; j < length; ++j) {
        const auto found = set(i)[j] <=> longer[j < skipped ? j : j + 1];
        if (std::is_neq(found)) return found;
      }
      return std::strong_ordering::equal;
    };
    size_t low = 0;
    for (size_t high = size(); low < high;) {
      const size_t middle = (low + high) / 2;
      if (std::is_lt(order(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < size() && std::is_eq(order(low)) ? low : size();
  }
};

/// `Counter` gives `item_supports()`, `build(column_of, columns)` and `count(level)`.
template <class Counter>
class Apriori : public Counter {
 public:
  using Counter::Counter;

  Tally mine(Run& run) {
    const Input& input = run.input;
    const std::vector<u32> supports = this->item_supports();
    std::vector<u32> column_of(input.items, no_item);
    std::vector<u32> items;
    Level level;
    for (u32 item = 0; item < input.items; ++item) {
      if (supports[item] < input.min_count) continue;
      level.sets.push_back(column_of[item] = static_cast<u32>(items.size()));
      level.supports.push_back(supports[item]);
      items.push_back(item);
    }
    require_room(items.size() * ceil_div(input.n, 64) * sizeof(u64), max_bitmaps, "its bitmaps");
    this->build(column_of, items.size());

    Findings findings(run);
    while (level.size() > 0 && level.length <= input.max_length) {
      Level next{level.length + 1, {}, {}};
      if (level.length < input.max_length || input.kind != Kind::all) {
        next.sets = candidates_from(level);
        next.supports = this->count(next);
        drop_rare(next, input.min_count);
      }
      report(run, level, next, items, findings);
      level = std::move(next);
      ++run.progress.done;
    }
    return findings.finish();
  }

 private:
  static constexpr size_t max_candidates = size_t{500} * 1000 * 1000;
  static constexpr size_t max_bitmaps = size_t{8000} * 1000 * 1000;

  static void require_room(size_t bytes, size_t most, const char* what) {
    if (bytes <= most) return;
    throw Error(Exit::limit, "Apriori would need " + std::to_string(bytes / 1'000'000) +
                                 " MB for " + what + ", and its limit is " +
                                 std::to_string(most / 1'000'000) + " MB; use --impl tuned");
  }

  static std::vector<u32> candidates_from(const Level& level) {
    const size_t shared = level.length - 1;
    std::vector<size_t> run_end(level.size());  // Of the sets that differ only in their last item.
    size_t joins = 0;
    for (size_t i = level.size(); i-- > 0;) {
      const bool joined =
          i + 1 < level.size() &&
          std::ranges::equal(level.set(i).first(shared), level.set(i + 1).first(shared));
      run_end[i] = joined ? run_end[i + 1] : i + 1;
      joins += run_end[i] - i - 1;
    }
    require_room(joins * (level.length + 1) * sizeof(u32), max_candidates, "a level's candidates");

    std::vector<u32> sets;
    std::vector<u32> set(level.length + 1);
    for (size_t i = 0; i < level.size(); ++i) {
      std::ranges::copy(level.set(i), set.begin());
      for (size_t other = i + 1; other < run_end[i]; ++other) {
        set.back() = level.set(other).back();
        size_t skipped = 0;
        while (skipped < shared && level.find(set, skipped) < level.size()) ++skipped;
        if (skipped == shared) sets.insert(sets.end(), set.begin(), set.end());
      }
    }
    return sets;
  }

  static void drop_rare(Level& level, u32 min_count) {
    Level kept{level.length, {}, {}};
    for (size_t i = 0; i < level.size(); ++i) {
      if (level.supports[i] < min_count) continue;
      kept.sets.insert(kept.sets.end(), level.set(i).begin(), level.set(i).end());
      kept.supports.push_back(level.supports[i]);
    }
    level = std::move(kept);
  }

  static void report(const Run& run, const Level& level, const Level& next,
                     const std::vector<u32>& items, Findings& findings) {
    const Kind kind = run.input.kind;
    std::vector<bool> covered(level.size());
    for (size_t i = 0; i < next.size() && kind != Kind::all; ++i) {
      for (size_t skipped = 0; skipped < next.length; ++skipped) {
        const size_t subset = level.find(next.set(i), skipped);
        if (kind == Kind::maximal || level.supports[subset] == next.supports[i]) {
          covered[subset] = true;
        }
      }
    }
    std::vector<u32> path;
    for (size_t i = 0; i < level.size(); ++i) {
      if (covered[i]) continue;
      Stem stem = run.stem();
      path.clear();
      for (const u32 column : level.set(i)) {
        path.push_back(stem.add(items[column], run.input.facts[items[column]]));
      }
      findings.add(stem, path.data(), level.supports[i]);
    }
  }
};

}  // namespace assay::itemsets
