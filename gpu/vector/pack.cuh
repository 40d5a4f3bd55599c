#pragma once

#include "algorithms/vector/vector_cell.hpp"
#include "gpu/warp.cuh"

namespace assay::vectors {

/// The elements that a thread moves with one instruction.
template <class T>
struct alignas(16) Pack {
  static constexpr u32 size = 16 / sizeof(T);
  T at[size];

  ASSAY_SHARED static size_t count(size_t n) { return ceil_div(n, size); }

  /// Zeros from `end` on.
  __device__ static Pack load(const T* values, size_t i, size_t end) {
    return i < end ? reinterpret_cast<const Pack*>(values)[i] : Pack{};
  }
  __device__ void store(T* values, size_t i, size_t end) const {
    if (i < end) reinterpret_cast<Pack*>(values)[i] = *this;
  }

  /// Each `element` of pack `i`.
  template <Op op>
  __device__ static Pack elements(const Operands<T>& v, size_t i, T factor = 1) {
    Pack x = load(v.x, i, count(v.n));
    const Pack y = reads_y<op> ? load(v.y, i, count(v.n)) : Pack{};
#pragma unroll
    for (u32 j = 0; j < size; ++j) x.at[j] = element<op, T>(x.at[j] * factor, y.at[j]);
    return x;
  }

  [[nodiscard]] __device__ T sum() const {
    T total = at[0];
#pragma unroll
    for (u32 j = 1; j < size; ++j) total += at[j];
    return total;
  }
};

/// A value that is awaited has every bit set, which no arithmetic gives.
ASSAY_SHARED bool is_pending(double value) { return bits_as<u64>(value) == ~u64{0}; }

}  // namespace assay::vectors
