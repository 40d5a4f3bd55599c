#pragma once

#include <memory>

#include "datasets/base/portable.hpp"
#include "gpu/check.cuh"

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
    const cudaError_t result = cudaMalloc(&values, padded);
    if (result == cudaErrorMemoryAllocation) refuse();
    check(result);
    values_.reset(values);
    check(cudaMemsetAsync(values, 0, padded));
  }

  [[nodiscard]] T* data() const { return values_.get(); }
  [[nodiscard]] size_t size() const { return count_; }
  [[nodiscard]] size_t bytes() const { return count_ * sizeof(T); }

  void fill_bytes(int byte) const { check(cudaMemsetAsync(data(), byte, bytes())); }
  void write(const T* values) const {
    check(cudaMemcpyAsync(data(), values, bytes(), cudaMemcpyHostToDevice));
  }
  /// Waits for all enqueued work.
  void read(T* values) const { copy(values, data(), count_); }

 private:
  struct Free {
    void operator()(T* values) const { cudaFree(values); }
  };

  [[noreturn]] void refuse() const {
    size_t free = 0;
    size_t total = 0;
    cudaMemGetInfo(&free, &total);
    const auto megabytes = [](size_t size) { return std::to_string(size / 1'000'000) + " MB"; };
    throw Error(Exit::limit, "the data does not fit on the card: it needs " + megabytes(bytes()) +
                                 " more, and " + megabytes(free) + " of " + megabytes(total) +
                                 " is free");
  }

  std::unique_ptr<T, Free> values_;
  size_t count_ = 0;
};

}  // namespace assay::gpu
