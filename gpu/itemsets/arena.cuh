#pragma once

#include "gpu/buffer.cuh"

namespace assay::itemsets {

/// Device memory that is taken and given back as a stack, by passing this by value: what a copy
/// takes is free again when the copy goes.
class Arena {
 public:
  explicit Arena(const gpu::Buffer<char>& memory)
      : next_(memory.data()), left_(memory.size()), size_(memory.size()) {}

  [[nodiscard]] size_t left() const { return left_; }

  template <class T>
  T* take(size_t count) {
    const size_t bytes = round_up(count * sizeof(T), 256);
    if (bytes > left_) {
      throw Error(Exit::limit, "the search needs more than its " +
                                   std::to_string(size_ / 1'000'000) +
                                   " MB of the card; raise the support, or use the CPU");
    }
    left_ -= bytes;
    return reinterpret_cast<T*>(std::exchange(next_, next_ + bytes));
  }

  template <class T>
  T* zeros(size_t count) {
    T* values = take<T>(count);
    if (count > 0) gpu::check(cudaMemsetAsync(values, 0, count * sizeof(T)));
    return values;
  }

  template <class T>
  T* copy_of(const T* values, size_t count) {
    T* copy = take<T>(count);
    gpu::copy(copy, values, count);
    return copy;
  }

 private:
  char* next_;
  size_t left_;
  size_t size_;
};

}  // namespace assay::itemsets
