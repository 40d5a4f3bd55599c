#pragma once

#include "datasets/base/portable.hpp"

namespace assay {

/// SplitMix64's finaliser: a bijection that spreads every input bit over the output.
ASSAY_SHARED constexpr u64 mix(u64 value) {
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9ULL;
  value = (value ^ (value >> 27)) * 0x94d049bb133111ebULL;
  return value ^ (value >> 31);
}

/// A counter-based random stream: draw `i` depends on the seed, the stream and `i` alone, so any
/// thread or rank can make any part of a data set and get the same bytes.
class Random {
 public:
  constexpr Random(u64 seed, u64 stream) : key_(mix(mix(seed + step) + stream)) {}

  [[nodiscard]] constexpr u64 bits(u64 i) const { return mix(key_ + (i * step)); }

  /// Uniform on [0, 1).
  [[nodiscard]] constexpr double unit(u64 i) const {
    return static_cast<double>(static_cast<i64>(bits(i) >> 11)) * 0x1p-53;
  }

  /// Uniform on 0 to `bound` - 1.
  [[nodiscard]] constexpr u64 below(u64 i, u64 bound) const {
    return static_cast<u64>((static_cast<u128>(bits(i)) * bound) >> 64);
  }

  /// Mean 0 and variance 1, close to normal: a sum of eight uniform integers. It needs no
  /// logarithm, whose last bit differs between C libraries.
  [[nodiscard]] constexpr double bell(u64 i) const {
    constexpr u64 fields = 0x0000ffff0000ffffULL;
    const u64 a = bits(2 * i);
    const u64 b = bits((2 * i) + 1);
    const u64 pairs = (a & fields) + ((a >> 16) & fields) + (b & fields) + ((b >> 16) & fields);
    const auto sum = static_cast<i32>((pairs + (pairs >> 32)) & 0xffffffffU);
    return (sum - (4 * 65535)) * (1.224744871391589 / 65536);
  }

 private:
  static constexpr u64 step = 0x9e3779b97f4a7c15ULL;
  u64 key_;
};

}  // namespace assay
