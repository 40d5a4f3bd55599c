// What code shared by the host and the device needs.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __CUDACC__
#define ASSAY_SHARED __host__ __device__ __forceinline__
#define ASSAY_RARE __host__ __device__ __attribute__((noinline))
#else
#define ASSAY_SHARED inline __attribute__((always_inline))
/// Shared, and kept out of the hot loop that calls it.
#define ASSAY_RARE __attribute__((noinline))
#endif

/// Asks the host compiler to vectorise the loop that follows.
#ifdef __CUDA_ARCH__
#define ASSAY_SIMD
#else
#define ASSAY_SIMD _Pragma("omp simd")
#endif

namespace assay {

using std::size_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using i16 = std::int16_t;
using i32 = std::int32_t;
using i64 = std::int64_t;
using u128 = __uint128_t;

ASSAY_SHARED constexpr size_t ceil_div(size_t a, size_t b) { return (a + b - 1) / b; }
ASSAY_SHARED constexpr size_t round_up(size_t a, size_t b) { return ceil_div(a, b) * b; }

// Unqualified `min` and `max` mean other things under nvcc, and `std::min` is host-only.
template <class T>
ASSAY_SHARED constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}
template <class T>
ASSAY_SHARED constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

#ifdef __CUDA_ARCH__
// One instruction each, where the forms above take two.
ASSAY_SHARED float lesser(float a, float b) { return fminf(a, b); }
ASSAY_SHARED float greater(float a, float b) { return fmaxf(a, b); }
#endif

/// `value` in each lane of a SIMD vector. As a constant expression, this crashes nvcc 13.
template <class Vector, class Scalar>
ASSAY_SHARED Vector splat(Scalar value) {
  return value - Vector{};
}

template <class To, class From>
ASSAY_SHARED To bits_as(From from) {
  static_assert(sizeof(To) == sizeof(From));
  return __builtin_bit_cast(To, from);
}

/// The position of the highest set bit, counting from 1; 0 for 0.
ASSAY_SHARED int bit_length(u64 value) {
#ifdef __CUDA_ARCH__
  return 64 - __clzll(static_cast<long long>(value));
#else
  return value == 0 ? 0 : 64 - __builtin_clzll(value);
#endif
}

ASSAY_SHARED u32 bit_count(u64 value) {
#ifdef __CUDA_ARCH__
  return static_cast<u32>(__popcll(value));
#else
  return static_cast<u32>(__builtin_popcountll(value));
#endif
}

/// Calls `visit` with the position of each set bit of `mask`.
template <class Visit>
void for_each_bit(u64 mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<size_t>(__builtin_ctzll(mask)));
}

/// Calls `visit` with each mask whose bits are among those of `mask`.
#ifdef __NVCC__
#pragma nv_exec_check_disable
#endif
template <class Visit>
ASSAY_SHARED void for_each_subset(u32 mask, Visit visit) {
  for (u32 part = mask; part != 0; part = (part - 1) & mask) visit(part);
  visit(0U);
}

}  // namespace assay
