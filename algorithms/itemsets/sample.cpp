#include "algorithms/itemsets/sample.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "algorithms/itemsets/apriori.hpp"
#include "datasets/base/multiversion.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/random.hpp"

namespace assay::itemsets {
namespace {

using Place = Sample::Place;
using Words = std::span<const u64>;

/// Starting threads takes as long as looking at about this many entries.
constexpr size_t parallel_entries = 2'000'000;

/// The frequent items of a few random baskets, a basket at a time, so that they occur together.
std::vector<u32> draw_items(const Input& input, const std::vector<u32>& supports,
                            const Random& random) {
  constexpr size_t most = 64;
  std::vector<u32> drawn;
  for (size_t draw = 0; draw < 2 || (draw < 256 && drawn.size() < max_free_items); ++draw) {
    const auto basket = input.basket(random.below(draw, input.n));
    std::vector<u32> items;
    std::ranges::copy_if(basket, std::back_inserter(items),
                         [&](u32 item) { return supports[item] >= input.min_count; });
    std::ranges::sort(items, {}, [&](u32 item) { return random.bits(~u64{item}); });
    for (const u32 item : items) {
      if (drawn.size() < most && !std::ranges::contains(drawn, item)) drawn.push_back(item);
    }
  }
  return drawn;
}

u32 common_bits(Words a, Words b) {
  u32 count = 0;
  for (size_t w = 0; w < a.size(); ++w) count += bit_count(a[w] & b[w]);
  return count;
}

/// Takes each of `items` that leaves the set frequent, up to `longest`. The last few taken and the
/// first few passed over are free.
template <class BitmapOf>
Place walk(const std::vector<u32>& items, size_t longest, u32 min_count, BitmapOf bitmap_of) {
  Place place;
  const auto intersect = [&](u32 item) {
    std::ranges::transform(place.holders, bitmap_of(item), place.holders.begin(), std::bit_and());
  };
  const auto restart = [&] { place.holders.assign(bitmap_of(items[0]).size(), ~u64{0}); };
  restart();
  for (const u32 item : items) {
    const bool take =
        place.base.size() < longest &&
        multiversion([&] { return common_bits(place.holders, bitmap_of(item)); }) >= min_count;
    (take ? place.base : place.free).push_back(item);
    if (take) intersect(item);
  }
  const size_t freed = std::min<size_t>(place.base.size() - 1, 5);
  place.free.insert(place.free.begin(), place.base.rbegin(),
                    place.base.rbegin() + static_cast<std::ptrdiff_t>(freed));
  place.free.resize(std::min(place.free.size(), max_free_items));
  place.base.resize(place.base.size() - freed);
  restart();
  std::ranges::for_each(place.base, intersect);
  return place;
}

/// From the baskets that hold just these free items, to those that hold at least these.
void sum_supersets(WindowSupports& counts) {
  for (size_t bit = 1; bit < counts.size(); bit *= 2) {
    for (size_t first = 0; first < counts.size(); first += 2 * bit) {
      for (size_t set = first; set < first + bit; ++set) counts[set] += counts[set + bit];
    }
  }
}

class Recount {
 public:
  Recount(const Input& input, const Place& place)
      : input_(&input), place_(&place), bit_of_(input.items) {
    for (size_t bit = 0; bit < place.free.size(); ++bit) {
      bit_of_[place.free[bit]] = static_cast<u8>(1U << bit);
    }
  }

  [[nodiscard]] WindowSupports answer() const {
    WindowSupports supports{};
    for_each_holder([&](std::span<const u32>, u32 set) { ++supports[set]; });
    multiversion([&] { sum_supersets(supports); });
    const WindowSupports best = input_->kind == Kind::all ? WindowSupports{} : best_extensions();
    for (size_t set = 0; set < supports.size(); ++set) {
      const u32 bar = input_->kind == Kind::maximal ? input_->min_count : supports[set];
      if (supports[set] < input_->min_count || best[set] >= bar ||
          place_->base.size() + bit_count(set) > input_->max_length) {
        supports[set] = 0;
      }
    }
    return supports;
  }

 private:
  /// Gives each basket that holds the base, with the bits of its free items.
  template <class Visit>
  void for_each_holder(Visit visit) const {
    for (size_t w = 0; w < place_->holders.size(); ++w) {
      for_each_bit(place_->holders[w], [&](size_t bit) {
        const auto basket = input_->basket((w * 64) + bit);
        u32 set = 0;
        for (const u32 item : basket) set |= bit_of_[item];
        visit(basket, set);
      });
    }
  }

  /// For each set, the best support of any frequent set that has one item more.
  [[nodiscard]] WindowSupports best_extensions() const {
    std::vector<u32> slots(input_->items);
    for_each_holder([&](std::span<const u32> basket, u32) {
      for (const u32 item : basket) ++slots[item];
    });
    for (const u32 item : place_->base) slots[item] = 0;
    std::vector<u32> items;
    for (u32 item = 0; item < input_->items; ++item) {
      const bool frequent = slots[item] >= input_->min_count;
      slots[item] = frequent ? static_cast<u32>(items.size()) : no_item;
      if (frequent) items.push_back(item);
    }
    std::vector<WindowSupports> with_item(items.size());
    for_each_holder([&](std::span<const u32> basket, u32 set) {
      for (const u32 item : basket) {
        if (slots[item] != no_item) ++with_item[slots[item]][set];
      }
    });
    WindowSupports best{};
    for (size_t slot = 0; slot < items.size(); ++slot) {
      multiversion([&] { sum_supersets(with_item[slot]); });
      for (size_t set = 0; set < best.size(); ++set) {
        if ((set & bit_of_[items[slot]]) == 0)
          best[set] = std::max(best[set], with_item[slot][set]);
      }
    }
    return best;
  }

  const Input* input_;
  const Place* place_;
  std::vector<u8> bit_of_;
};

}  // namespace

Sample::Sample(const Input& input, u64 seed) {
  std::vector<u32> supports(input.items);
  for (const u32 item : std::span(input.entries, input.entry_count())) ++supports[item];
  frequent_items_ = static_cast<size_t>(
      std::ranges::count_if(supports, [&](u32 support) { return support >= input.min_count; }));

  std::vector<std::vector<u32>> drawn;
  std::vector<u32> column_of(input.items, no_item);
  u32 columns = 0;
  for (size_t window = 0; window < max_windows; ++window) {
    std::vector<u32> items = draw_items(input, supports, Random(seed, ~window));
    for (const u32 item : items) {
      if (column_of[item] == no_item) column_of[item] = columns++;
    }
    if (!items.empty()) drawn.push_back(std::move(items));
  }
  const size_t words = ceil_div(input.n, 64);
  std::vector<u64> bits(columns * words);
  const FillWord fill{input.starts, input.entries, column_of.data(), bits.data(), input.n};
  const bool large = input.entry_count() > parallel_entries;
#pragma omp parallel for schedule(static) if (large)
  for (size_t w = 0; w < words; ++w) fill(w);

  places_.resize(drawn.size());
  const auto place = [&](size_t window) {
    // Some windows lie among the short sets.
    const size_t longest =
        std::min<size_t>(window % 4 == 3 ? window / 2 : no_item, input.max_length);
    places_[window] = walk(drawn[window], longest, input.min_count,
                           [&](u32 item) { return Words(&bits[column_of[item] * words], words); });
  };
  in_parallel(drawn.size(), place, large);
}

void Sample::publish(Problem& problem, std::span<Item> facts) const {
  for (size_t window = 0; window < places_.size(); ++window) {
    const Place& place = places_[window];
    Window& shown = problem.windows.at(window);
    shown = {static_cast<u32>(place.base.size()), static_cast<u32>(place.free.size())};
    std::ranges::copy(place.free, std::begin(shown.free));
    for (const u32 item : place.free) facts[item].windows |= 1U << window;
    for (const u32 item : place.base) {
      facts[item].windows |= 1U << window;
      facts[item].bases |= 1U << window;
    }
  }
}

Evidence Sample::recount(const Input& input) const {
  Evidence evidence{};
  const auto count = [&](size_t window) {
    evidence.at(window) = Recount(input, places_[window]).answer();
  };
  const size_t passes = input.kind == Kind::all ? 1 : 3;
  in_parallel(places_.size(), count, passes * input.entry_count() > parallel_entries);
  return evidence;
}

size_t Sample::sets() const {
  size_t count = 0;
  for (const Place& place : places_) count += size_t{1} << place.free.size();
  return count;
}

}  // namespace assay::itemsets
