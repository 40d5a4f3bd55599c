// Moving whole vectors of float32 or float64 through memory.
#pragma once

#include <fstream>
#include <string>
#include <utility>

#include "cpu/simd.hpp"

namespace assay::cpu {

template <class T, size_t Size>
struct VectorType {
  using Type [[gnu::vector_size(Size)]] = T;
};
template <class T, size_t Size = sizeof(Floats)>
using Vector = typename VectorType<T, Size>::Type;

/// Each lane moved `Distance` higher, with zeros below.
template <size_t Distance, class Value, size_t... Lane>
Value shift_up(Value v, std::index_sequence<Lane...> /*all*/) {
#ifdef __clang__
  return Value{(Lane < Distance ? 0 : v[Lane < Distance ? 0 : Lane - Distance])...};
#else
  // nvcc 13 drops a pack's dots inside __builtin_shufflevector, which both compilers have.
  return __builtin_shuffle(Value{}, v, decltype(v < v){(sizeof...(Lane) + Lane - Distance)...});
#endif
}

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

/// Writes lines back to memory, and drops them from every cache.
__attribute__((target("clflushopt"))) inline void evict(const void* first, size_t lines) {
  const bool unordered = __builtin_cpu_supports("clflushopt");  // Many times as fast on Intel's.
  char* const begin = static_cast<char*>(const_cast<void*>(first));
  for (size_t at = 0; at < 64 * lines; at += 64)
    unordered ? _mm_clflushopt(begin + at) : _mm_clflush(begin + at);
  _mm_mfence();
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
