// Moving whole vectors of float32 or float64 through memory.
#pragma once

#include <unistd.h>

#include "cpu/simd.hpp"

namespace assay::cpu {

template <class T>
struct VectorType {
  using Type [[gnu::vector_size(sizeof(Floats))]] = T;
};
template <class T>
using Vector = typename VectorType<T>::Type;

/// Stores to an aligned address without first reading its line, and past the caches.
template <class Value>
void store_streaming(void* address, Value value) {
#if defined(__AVX512BW__)
  _mm512_stream_ps(static_cast<float*>(address), Floats(value));
#elif defined(__AVX2__)
  _mm256_stream_ps(static_cast<float*>(address), Floats(value));
#else
  _mm_stream_ps(static_cast<float*>(address), Floats(value));
#endif
}

/// The size of the last level.
inline size_t cache_bytes() {
  constexpr long least = 1 << 20;  // Some virtual machines report none.
  return static_cast<size_t>(
      greater(least, greater(sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE))));
}

}  // namespace assay::cpu
