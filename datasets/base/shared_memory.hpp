#pragma once

#include <span>
#include <string_view>

#include "datasets/base/portable.hpp"

namespace assay {

/// Page-aligned bytes that a child process can map through `descriptor()`. They have no name, so
/// they go when the last process does.
class SharedMemory {
 public:
  SharedMemory() = default;
  /// Zeroed bytes. `what` names them in the refusal when they cannot fit.
  SharedMemory(size_t size, std::string_view what);
  SharedMemory(SharedMemory&& other) noexcept;
  SharedMemory& operator=(SharedMemory&& other) noexcept;
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory();

  /// Maps what a parent passed down, with its page tables filled in.
  static SharedMemory inherit(int descriptor, bool writable);
  static SharedMemory copy_of(std::span<const std::byte> bytes);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] std::span<std::byte> bytes() const { return {data_, size_}; }

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

 private:
  void map(int protection, int flags);

  int descriptor_ = -1;
  std::byte* data_ = nullptr;
  size_t size_ = 0;
};

}  // namespace assay
