// Takes a family of sets into a tally and into the verifier's evidence, on either backend.
#pragma once

#include "algorithms/itemsets/tally.hpp"

namespace assay::itemsets {

/// A `Path` is called with a visitor, and gives it each of a family's entries. This one is stored.
struct StoredPath {
  const u32* entries;
  u32 size;

  template <class Visit>
  ASSAY_SHARED void operator()(Visit visit) const {
    for (u32 i = 0; i < size; ++i) visit(entries[i]);
  }
};

struct Recorder : Query {
  const Item* facts;
  const Window* windows;
  u32* evidence;  ///< An `Evidence`; null when no stem has a window.

  template <class Path>
  ASSAY_SHARED void add(Tally& tally, const Stem& stem, const Path& path, u32 support) const {
    Tally::Sets sets = Tally::sets_of(stem);
    if (stem.path_size() > max_length) sets = short_sets(max_length - stem.length, path);
    tally.add(stem, sets, support);
    if (stem.windows != 0) witness(stem.windows, path, support);
  }

  /// For a family that is tallied elsewhere.
  template <class Path>
  ASSAY_RARE void witness(u32 among, const Path& path, u32 support) const {
    for (u32 index = 0; (among >> index) != 0; ++index) {
      if (((among >> index) & 1) != 0) record(index, path, support);
    }
  }

 private:
  /// The choices of up to `room` optional items, built up by size as in Pascal's triangle.
  template <class Path>
  [[nodiscard]] ASSAY_RARE Tally::Sets short_sets(u32 room, const Path& path) const {
    const u128 most = u128{1} << Tally::too_many;
    if (room >= Tally::too_many) return {most, 0};
    Tally::Sets sized[Tally::too_many];  // NOLINT(*-member-init): filled on the next lines
    sized[0] = {1, 1};
    for (u32 size = 1; size <= room; ++size) sized[size] = {0, 0};
    path([&](u32 entry) {
      for (u32 size = (entry & optional_bit) != 0 ? room : 0; size > 0; --size) {
        sized[size].count = lesser(sized[size].count + sized[size - 1].count, most);
        sized[size].spread += sized[size - 1].spread * facts[entry ^ optional_bit].key;
      }
    });
    Tally::Sets all{0, 0};
    for (u32 size = 0; size <= room; ++size) {
      all = {all.count + sized[size].count, all.spread + sized[size].spread};
    }
    return all;
  }

  template <class Path>
  ASSAY_SHARED void record(u32 index, const Path& path, u32 support) const {
    const Window& window = windows[index];
    u32 in_base = 0;
    path([&](u32 entry) { in_base += (facts[entry & ~optional_bit].bases >> index) & 1; });
    if (in_base != window.base_size || in_base == 0) return;
    u32 fixed = 0;
    u32 optional = 0;
    path([&](u32 entry) {
      for (u32 bit = 0; bit < window.free_size; ++bit) {
        fixed |= entry == window.free[bit] ? 1U << bit : 0;
        optional |= entry == (window.free[bit] | optional_bit) ? 1U << bit : 0;
      }
    });
    for_each_subset(optional, [&](u32 part) {
      if (in_base + bit_count(fixed | part) > max_length) return;
      u32* sum = &evidence[(index << max_free_items) | fixed | part];
#ifdef __CUDA_ARCH__
      atomicAdd(sum, support);
#else
      __atomic_fetch_add(sum, support, __ATOMIC_RELAXED);
#endif
    });
  }
};

}  // namespace assay::itemsets
