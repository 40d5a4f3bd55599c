// Vectors as wide as the instruction set that this cell is built for.
#pragma once

#include <immintrin.h>

#include "datasets/base/portable.hpp"

namespace assay::cpu {

#if defined(__AVX512BW__)
inline constexpr size_t lanes = 16;
#elif defined(__AVX2__)
inline constexpr size_t lanes = 8;
#else
inline constexpr size_t lanes = 4;
#endif

using Floats = float __attribute__((vector_size(lanes * 4)));
using Ints = i32 __attribute__((vector_size(lanes * 4)));

inline Floats minimum(Floats a, Floats b);
/// `sum` plus, in each lane, the dot product of two pairs of 16-bit integers.
inline Ints add_pair_products(Ints sum, Ints a, Ints b);
/// Bit i is whether lane i of `a` is at most that of `b`.
inline u64 lanes_at_most(Floats a, Floats b);
/// `value` in the lanes whose bits are set in `mask`, and `others` elsewhere.
inline Ints set_lanes(Ints others, u64 mask, i32 value);

#if defined(__AVX512BW__)

inline Floats minimum(Floats a, Floats b) { return _mm512_maskz_min_ps(0xffff, a, b); }
inline Ints add_pair_products(Ints sum, Ints a, Ints b) {
#ifdef __AVX512VNNI__
  // g++ 12 copies the accumulator around the intrinsic, which halves the speed.
  asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
#else
  return sum + Ints(_mm512_madd_epi16(__m512i(a), __m512i(b)));
#endif
}
inline u64 lanes_at_most(Floats a, Floats b) { return _mm512_cmp_ps_mask(a, b, _CMP_LE_OQ); }
inline Ints set_lanes(Ints others, u64 mask, i32 value) {
  return Ints(_mm512_mask_set1_epi32(__m512i(others), static_cast<__mmask16>(mask), value));
}

#else

#if defined(__AVX2__)
inline Floats minimum(Floats a, Floats b) { return _mm256_min_ps(a, b); }
inline Ints add_pair_products(Ints sum, Ints a, Ints b) {
  return sum + Ints(_mm256_madd_epi16(__m256i(a), __m256i(b)));
}
inline u64 lanes_at_most(Floats a, Floats b) {
  return static_cast<u32>(_mm256_movemask_ps(Floats(a <= b)));
}
inline constexpr Ints lane_bits{1, 2, 4, 8, 16, 32, 64, 128};
#else
inline Floats minimum(Floats a, Floats b) { return _mm_min_ps(a, b); }
inline Ints add_pair_products(Ints sum, Ints a, Ints b) {
  return sum + Ints(_mm_madd_epi16(__m128i(a), __m128i(b)));
}
inline u64 lanes_at_most(Floats a, Floats b) {
  return static_cast<u32>(_mm_movemask_ps(Floats(a <= b)));
}
inline constexpr Ints lane_bits{1, 2, 4, 8};
#endif

inline Ints set_lanes(Ints others, u64 mask, i32 value) {
  return (lane_bits & static_cast<i32>(mask)) == 0 ? others : Ints{} + value;
}

#endif

/// Calls `visit` with the position of each set bit of `mask`.
template <class Visit>
void for_each_bit(u64 mask, Visit visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<size_t>(__builtin_ctzll(mask)));
}

}  // namespace assay::cpu
