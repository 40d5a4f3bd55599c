// Operations on words of bits, as wide as this cell's instruction set counts them.
#pragma once

#include "cpu/simd.hpp"

namespace assay::itemsets {

#ifdef __AVX512VPOPCNTDQ__
using Longs = u64 __attribute__((vector_size(64)));
inline constexpr Longs lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};

inline Longs bit_counts(Longs words) { return Longs(_mm512_popcnt_epi64(__m512i(words))); }

/// Appends the lanes that are at least `least`. It may overwrite a whole vector at `out`.
inline u64* append_from(u64* out, Longs values, u64 least) {
  const __mmask8 chosen = _mm512_cmpge_epu64_mask(__m512i(values), __m512i(splat<Longs>(least)));
  _mm512_storeu_si512(out, _mm512_mask_compress_epi64(__m512i(values), chosen, __m512i(values)));
  return out + bit_count(chosen);
}
#else
using Longs = u64;
inline constexpr Longs lane_numbers = 0;

inline Longs bit_counts(Longs words) { return bit_count(words); }

inline u64* append_from(u64* out, Longs values, u64 least) {
  *out = values;
  return out + (values >= least ? 1 : 0);
}
#endif

inline constexpr size_t long_lanes = sizeof(Longs) / sizeof(u64);

/// Seeing `entries` as values of one type: a bit for each byte of those that equal `value`.
template <class Entry>
u64 bytes_equal_to(cpu::Ints entries, Entry value) {
  using Entries [[gnu::vector_size(sizeof(cpu::Ints))]] = Entry;
  const auto equal = Entries(entries) == value;
#if defined(__AVX512BW__)
  return _mm512_movepi8_mask(__m512i(equal));
#elif defined(__AVX2__)
  return static_cast<u32>(_mm256_movemask_epi8(__m256i(equal)));
#else
  return static_cast<u32>(_mm_movemask_epi8(__m128i(equal)));
#endif
}

/// The bits of `word` that `mask` picks, moved together.
inline u64 extract_bits(u64 word, u64 mask) {
#ifdef __BMI2__
  return _pext_u64(word, mask);
#else
  u64 bits = 0;
  for_each_bit(word & mask,
               [&](size_t bit) { bits |= u64{1} << bit_count(mask & ((u64{1} << bit) - 1)); });
  return bits;
#endif
}

}  // namespace assay::itemsets
