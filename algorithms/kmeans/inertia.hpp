#pragma once

#include <cmath>

#include "datasets/base/portable.hpp"

namespace assay::kmeans {

/// A sum of up to 2^32 non-negative doubles whose bits do not depend on the order of its terms.
/// Exponents are cut into fixed bins of 32 bits. Each bin sums its own part of every term, with no
/// carry, and only the top four are kept, so less than 2^-52 of the total is lost.
struct InertiaSum {
  static constexpr int kept = 4;
  i64 top = 0;
  u64 bins[kept] = {};  ///< Bins `top`, `top` - 1 and so on.

  ASSAY_SHARED static InertiaSum of(double term) {
    const u64 position = greater<u64>(bits_as<u64>(term) >> 52, 1) - 1;  // Of its last bit.
    const u128 wide = u128{bits_as<u64>(term) - (position << 52)} << (position % 32);
    const auto low = static_cast<u64>(wide);
    return {static_cast<i64>(position / 32) + 2,
            {static_cast<u64>(wide >> 64), low >> 32, low & 0xffffffff, 0}};
  }

  ASSAY_SHARED friend InertiaSum operator+(InertiaSum a, InertiaSum b) {
    a.raise_to(b.top);
    b.raise_to(a.top);
    for (int i = 0; i < kept; ++i) a.bins[i] += b.bins[i];
    return a;
  }

  [[nodiscard]] double value() const {
    long double sum = 0;
    for (const u64 bin : bins) sum = (sum * 0x1p32L) + static_cast<long double>(bin);
    return static_cast<double>(std::ldexp(sum, (static_cast<int>(top - kept + 1) * 32) - 1074));
  }

  ASSAY_SHARED void raise_to(i64 higher) {
    for (i64 steps = lesser<i64>(higher - top, kept); steps > 0; --steps) {
      for (int i = kept - 1; i > 0; --i) bins[i] = bins[i - 1];
      bins[0] = 0;
    }
    top = greater(top, higher);
  }
};

}  // namespace assay::kmeans
