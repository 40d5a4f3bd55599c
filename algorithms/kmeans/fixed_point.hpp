// Exact sums of coordinates as integers. They add in any order, and a point that leaves a cluster
// is taken out again exactly, so a round touches only the points that moved.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "datasets/base/ranks.hpp"

namespace assay::kmeans {

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, u32, u64>;

/// The bit positions that a set of values uses, found with operations that vectorise.
template <class T>
struct BitRange {
  using Bits = BitsOf<T>;
  Bits largest = 0;        ///< The largest magnitude's bits.
  Bits finest = ~Bits{0};  ///< The bits of the smallest lowest set bit, less 1 so that 0 is last.

  ASSAY_SHARED void include(T value) {
    constexpr Bits fraction = (Bits{1} << (std::numeric_limits<T>::digits - 1)) - 1;
    const Bits magnitude = bits_as<Bits>(value) & (~Bits{0} >> 1);
    const Bits without_lowest = (magnitude & fraction) == 0 ? 0 : magnitude & (magnitude - 1);
    const T lowest = bits_as<T>(magnitude) - bits_as<T>(without_lowest);
    *this = *this + BitRange{magnitude, bits_as<Bits>(lowest) - 1};
  }

  /// The union.
  ASSAY_SHARED friend BitRange operator+(const BitRange& a, const BitRange& b) {
    return {greater(a.largest, b.largest), lesser(a.finest, b.finest)};
  }
};

/// A value is the sum over its `limbs` of digit x 2^(`low` + limb x `width`).
struct Grid {
  int low = 0;
  int width = 1;
  int limbs = 1;
};

/// The fewest limbs that hold every value in `range`, with room for `n` of them in an i64.
template <class T>
Grid grid_for(const BitRange<T>& range, size_t n) {
  const int width = lesser(61 - bit_length(n), 50);
  if (range.largest == 0) return {0, width, 1};
  const int low = std::ilogb(bits_as<T>(range.finest + 1));
  const int high = std::ilogb(bits_as<T>(range.largest));
  const int limbs = ((high - low) / width) + 1;
  // The spare bits go at the bottom, so that most values lie wholly in the top limb.
  return {greater(high + 1 - (limbs * width), -1074), width, limbs};
}

/// The grid on which the `n` values of each rank can be added together.
template <class T>
Grid shared_grid(const BitRange<T>& range, size_t n, const Ranks& ranks) {
  const size_t whole = ranks.total(n);
  return grid_for(ranks.total(range), whole);
}

/// A double whose last bit is worth one unit of `limb`, with room to add or take any digit.
ASSAY_SHARED double rounder_for(const Grid& grid, int limb) {
  const int field = grid.low + (limb * grid.width) + 1075;
  return bits_as<double>((static_cast<u64>(field) << 52) | (u64{1} << 51));
}

/// Takes the nearest whole number of units out of `rest`, exactly, and returns it. Peel the limbs
/// from the top down; most values are gone after the first.
ASSAY_SHARED i64 peel_digit(double& rest, double rounder) {
  const double rounded = rest + rounder;
  rest -= rounded - rounder;
  return bits_as<i64>(rounded) - bits_as<i64>(rounder);
}

/// Visits the digits of `sign` x a sum, carried and lowest first, with their bit positions.
/// Returns the carry out of the last limb, which is negative if that number is.
template <class Visit>
ASSAY_SHARED i64 carry_through(const i64* sum, size_t stride, const Grid& grid, i64 sign,
                               Visit visit) {
  i64 carry = 0;
  for (int limb = 0; limb < grid.limbs; ++limb) {
    carry += sign * sum[static_cast<size_t>(limb) * stride];
    visit(static_cast<u64>(carry) & ((u64{1} << grid.width) - 1), limb * grid.width);
    carry >>= grid.width;
  }
  visit(static_cast<u64>(carry), grid.limbs * grid.width);
  return carry;
}

/// (`value` + a little, if `inexact`) x 2^`exponent`, rounded to nearest even. `value` has 61 or
/// 62 bits.
ASSAY_SHARED double round_to_double(u64 value, bool inexact, int exponent) {
  const int drop = greater(bit_length(value) - 53, -1074 - exponent);
  if (drop > 62) return 0;
  const u64 half = u64{1} << (drop - 1);
  const u64 rest = value & ((2 * half) - 1);
  const u64 kept = value >> drop;
  const bool up = rest > half || (rest == half && (inexact || (kept & 1) != 0));
  return std::ldexp(static_cast<double>(kept + (up ? 1 : 0)), exponent + drop);
}

/// A sum, whose limbs lie `stride` apart, over `count`: the exact mean, rounded once.
ASSAY_SHARED double mean_of(const i64* sum, size_t stride, const Grid& grid, u64 count) {
  const i64 sign = carry_through(sum, stride, grid, 1, [](u64, int) {}) < 0 ? -1 : 1;
  int length = 0;
  carry_through(sum, stride, grid, sign, [&](u64 digit, int position) {
    if (digit != 0) length = position + bit_length(digit);
  });
  if (length == 0) return 0;

  // Keeps enough of the top bits for a quotient of 61 or 62, and whether any were lost.
  const int dropped = length - 61 - bit_length(count);
  u128 top = 0;
  bool inexact = false;
  carry_through(sum, stride, grid, sign, [&](u64 digit, int position) {
    const int down = lesser(greater(dropped - position, 0), 63);
    if (digit != 0) top |= u128{digit >> down} << greater(position - dropped, 0);
    inexact |= (digit >> down) << down != digit;
  });
  const auto quotient = static_cast<u64>(top / count);
  inexact |= u128{quotient} * count != top;
  const double magnitude = round_to_double(quotient, inexact, grid.low + dropped);
  return sign < 0 ? 0.0 - magnitude : magnitude;
}

}  // namespace assay::kmeans
