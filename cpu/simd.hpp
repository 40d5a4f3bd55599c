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

using Words = u32 __attribute__((vector_size(lanes * 4)));

inline Floats minimum(Floats a, Floats b) {
#if defined(__AVX512BW__)
  return _mm512_maskz_min_ps(0xffff, a, b);
#elif defined(__AVX2__)
  return _mm256_min_ps(a, b);
#else
  return _mm_min_ps(a, b);
#endif
}

/// `sum` plus, in each lane, the dot product of two pairs of 16-bit integers. It wraps, as the
/// lanes past the last point hold anything.
inline Ints add_pair_products(Ints sum, Ints a, Ints b) {
#if defined(__AVX512VNNI__)
  // g++ 12 copies the accumulator around the intrinsic, which halves the speed.
  asm("vpdpwssd %2, %1, %0" : "+v"(sum) : "v"(a), "v"(b));
  return sum;
#elif defined(__AVX512BW__)
  return Ints(_mm512_add_epi32(__m512i(sum), _mm512_madd_epi16(__m512i(a), __m512i(b))));
#elif defined(__AVX2__)
  return Ints(_mm256_add_epi32(__m256i(sum), _mm256_madd_epi16(__m256i(a), __m256i(b))));
#else
  return Ints(_mm_add_epi32(__m128i(sum), _mm_madd_epi16(__m128i(a), __m128i(b))));
#endif
}

/// `words`, with `bits` set in the lanes where `a` is less than `b`.
inline Words set_where_less(Words words, Words bits, Floats a, Floats b) {
#if defined(__AVX512BW__)
  return Words(_mm512_mask_or_epi32(__m512i(words), _mm512_cmplt_ps_mask(a, b), __m512i(words),
                                    __m512i(bits)));
#else
  return words | (bits & Words(a < b));
#endif
}

/// `words`, with `bits` set in lane i if bit i of `chosen` is.
inline Words set_in_lanes(Words words, Words bits, u64 chosen) {
#if defined(__AVX512BW__)
  return Words(_mm512_mask_or_epi32(__m512i(words), static_cast<__mmask16>(chosen), __m512i(words),
                                    __m512i(bits)));
#else
  Words lane_bits{};
  for (size_t i = 0; i < lanes; ++i) lane_bits[i] = 1U << i;
  return words | (bits & Words((lane_bits & static_cast<u32>(chosen)) != 0));
#endif
}

/// Bit i is whether lane i is not zero.
inline u64 nonzero_lanes(Ints values) {
#if defined(__AVX512BW__)
  return _mm512_test_epi32_mask(__m512i(values), __m512i(values));
#elif defined(__AVX2__)
  return static_cast<u32>(_mm256_movemask_ps(Floats(values != 0)));
#else
  return static_cast<u32>(_mm_movemask_ps(Floats(values != 0)));
#endif
}

template <class Vector>
Vector load(const void* address) {
  Vector vector;
  __builtin_memcpy(&vector, address, sizeof vector);
  return vector;
}

/// Starts up to the first page of `count` values on its way to the cache.
template <class T>
void prefetch(const T* values, size_t count) {
  const auto* bytes = reinterpret_cast<const char*>(values);
  const auto size = lesser<size_t>(count * sizeof(T), 4096);
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch(bytes + at, 0, 2);
}

}  // namespace assay::cpu
