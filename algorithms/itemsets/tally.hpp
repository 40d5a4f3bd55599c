// Counting sets by families, without listing them.
//
// An item that is in every basket of a set is a perfect extension of it: adding it changes no
// support. A set with p of them stands for 2^p sets, whose count, support sum and hash factorise.
#pragma once

#include "algorithms/itemsets/problem.hpp"

namespace assay::itemsets {

/// A family's path is its items. This bit marks those that a set may have or not.
inline constexpr u32 optional_bit = 0x80000000;

/// The ranks take the root's tails in turn.
struct Turn {
  u32 rank = 0;
  u32 ranks = 1;

  [[nodiscard]] ASSAY_SHARED bool takes(size_t tail) const {
    return ranks == 1 || tail % ranks == rank;
  }
};

/// What a search carries down in place of a path's items.
struct Stem {
  u64 product = 1;  ///< Of the keys of the items that every set has.
  u64 spread = 1;   ///< Of 1 + the key of each optional item.
  u32 length = 0;
  u32 optional = 0;
  u32 windows = 0;  ///< Those that have every item that is not optional.

  [[nodiscard]] ASSAY_SHARED u32 path_size() const { return length + optional; }

  /// Returns the item's entry in the path.
  ASSAY_SHARED u32 add(u32 item, const Item& facts) {
    product *= facts.key;
    windows &= facts.windows;
    ++length;
    return item;
  }

  /// A closed or maximal set has all its perfect extensions.
  ASSAY_SHARED u32 add_perfect(u32 item, const Item& facts, Kind kind) {
    if (kind != Kind::all) return add(item, facts);
    spread *= 1 + facts.key;
    ++optional;
    return item | optional_bit;
  }

  /// Whether the family is in the answer, given whether an item outside it is frequent with it.
  [[nodiscard]] ASSAY_SHARED bool wanted(const Query& query, bool extensible) const {
    return length <= query.max_length && (query.kind != Kind::maximal || !extensible);
  }

  /// Whether its `tails` frequent extensions are all that lies below it, so that they need no
  /// further count.
  [[nodiscard]] ASSAY_SHARED bool ends_in(const Query& query, u32 tails) const {
    return query.kind == Kind::all && (tails == 1 || length + 1 == query.max_length);
  }
};

struct Tally {
  /// A family counts as 2 to this power at most, which is past every limit.
  static constexpr u32 too_many = 65;

  u128 count = 0;
  u128 support_sum = 0;
  u64 hash = 0;

  ASSAY_SHARED friend Tally operator+(const Tally& a, const Tally& b) {
    return {a.count + b.count, a.support_sum + b.support_sum, a.hash + b.hash};
  }

  /// These sets, each joined with each set of a family that has none of their items.
  [[nodiscard]] ASSAY_SHARED Tally times(const Stem& stem) const {
    const u32 shift = lesser(stem.optional, u32{too_many});
    return {count << shift, support_sum << shift, hash * stem.product * stem.spread};
  }

  /// Choices among a family's optional items: how many, and the sum of their keys' products.
  struct Sets {
    u128 count;
    u64 spread;
  };

  ASSAY_SHARED static Sets sets_of(const Stem& stem) {
    return {u128{1} << lesser(stem.optional, u32{too_many}), stem.spread};
  }

  /// The empty set is left out.
  ASSAY_SHARED void add(const Stem& stem, Sets sets, u32 support) {
    if (stem.length == 0) sets = {sets.count - 1, sets.spread - 1};
    count += sets.count;
    support_sum += sets.count * support;
    hash += stem.product * sets.spread * support;
  }
};

}  // namespace assay::itemsets
