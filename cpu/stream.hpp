// Moving whole vectors of float32 or float64 through memory.
#pragma once

#include <fstream>
#include <string>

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

/// The size of the last level, as the kernel gives it; `sysconf` adds up a whole AMD socket's.
inline size_t cache_bytes() {
  size_t kibibytes = 1024;  // Some virtual machines report none.
  for (const char level : {'2', '3'}) {
    size_t size = 0;
    std::ifstream(std::string("/sys/devices/system/cpu/cpu0/cache/index") + level + "/size") >>
        size;
    kibibytes = greater(kibibytes, size);
  }
  return kibibytes << 10;
}

}  // namespace assay::cpu
