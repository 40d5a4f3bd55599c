#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include "datasets/base/portable.hpp"

namespace assay::cpu {

/// Zeroed values, aligned to a cache line. A large buffer sits on huge pages, first touched by the
/// threads that will use it.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t count, [[maybe_unused]] int threads = 1) {
    constexpr size_t huge_page = size_t{2} << 20;
    const size_t piece = count * sizeof(T) >= huge_page ? huge_page : 64;
    const size_t bytes = round_up(greater<size_t>(count * sizeof(T), 1), piece);
    values_.reset(static_cast<T*>(std::aligned_alloc(piece, bytes)));
    if (!values_) throw std::bad_alloc();
    auto* first = reinterpret_cast<char*>(values_.get());
    if (piece == huge_page) madvise(first, bytes, MADV_HUGEPAGE);
#pragma omp parallel for num_threads(threads) if (piece == huge_page)
    for (size_t at = 0; at < bytes; at += piece) std::memset(first + at, 0, piece);
  }

  [[nodiscard]] T* data() const { return values_.get(); }
  T& operator[](size_t i) const { return values_.get()[i]; }

 private:
  struct Free {
    void operator()(T* values) const { std::free(values); }
  };
  std::unique_ptr<T, Free> values_;
};

/// Memory that is used again and again, and grows to the largest use.
template <class T>
class Scratch {
 public:
  /// At least `count` values, which hold anything.
  T* room(size_t count, int threads = 1) {
    if (count > size_) grow(count, threads);
    return data();
  }

  /// At least `count` values, of which those that there are stay as they are.
  __attribute__((noinline)) void enlarge(size_t count) {
    const size_t size = greater(count, 2 * size_);
    Buffer<T> larger(size);
    std::copy_n(data(), size_, larger.data());
    buffer_ = std::move(larger);
    size_ = size;
  }

  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] T* data() const { return buffer_.data(); }
  T& operator[](size_t i) const { return buffer_[i]; }

 private:
  __attribute__((noinline)) void grow(size_t count, int threads) {
    const size_t size = greater(count, size_ + (size_ / 2));
    size_ = 0;
    buffer_ = {};
    buffer_ = Buffer<T>(size, threads);
    size_ = size;
  }

  Buffer<T> buffer_;
  size_t size_ = 0;
};

}  // namespace assay::cpu
