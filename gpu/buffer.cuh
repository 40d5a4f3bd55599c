#pragma once

#include <memory>

#include "gpu/memory.cuh"

namespace assay::gpu {

/// Between the host and the card, either way, after all enqueued work.
template <class T>
void copy(T* to, const T* from, size_t count) {
  check(cudaGetLastError());
  if (count > 0) check(cudaMemcpy(to, from, count * sizeof(T), cudaMemcpyDefault));
}

/// Zeroed device memory, padded with zeros to a whole number of 16-byte loads.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t count) : count_(count) {
    T* values = nullptr;
    const size_t padded = round_up(greater<size_t>(bytes(), 1), 16);
    if (bytes() > memory_limit - memory_held) refuse_memory(bytes());
    const cudaError_t result = cudaMalloc(&values, padded);
    if (result == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // The cell may go on another way.
      refuse_memory(bytes());
    }
    check(result);
    values_ = {values, Free{bytes()}};
    memory_held += bytes();
    check(cudaMemsetAsync(values, 0, padded));
  }

  [[nodiscard]] T* data() const { return values_.get(); }
  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] size_t bytes() const { return count_ * sizeof(T); }

  void fill_bytes(int byte) const { check(cudaMemsetAsync(data(), byte, bytes())); }
  void write(const T* values) const {
    if (count_ > 0) check(cudaMemcpyAsync(data(), values, bytes(), cudaMemcpyHostToDevice));
  }
  /// Waits for all enqueued work.
  void read(T* values) const { copy(values, data(), count_); }

 private:
  struct Free {
    size_t bytes;

    void operator()(T* values) const {
      cudaFree(values);
      memory_held -= bytes;
    }
  };

  std::unique_ptr<T, Free> values_{nullptr, Free{0}};
  size_t count_ = 0;
};

}  // namespace assay::gpu
