#pragma once

#include <span>
#include <string>
#include <string_view>

#include "datasets/base/portable.hpp"

namespace assay {

/// Bytes of an open file, as one process tells another of them.
struct Region {
  int descriptor = -1;
  size_t offset = 0;
  size_t size = 0;
};

/// Bytes that a child process can map through `region()`. Those made here are page-aligned and have
/// no name, so they go when the last process does.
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

  /// Maps a region through a descriptor of its own, with its page tables filled in.
  static SharedMemory map_of(Region region, bool writable);
  /// Read-only.
  static SharedMemory map_file(const std::string& path, size_t offset, size_t size);
  static SharedMemory copy_of(std::span<const std::byte> bytes);

  [[nodiscard]] Region region() const { return {descriptor_, offset_, size_}; }
  [[nodiscard]] std::span<std::byte> bytes() const { return {data_, size_}; }

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(data_), size_ / sizeof(T)};
  }

 private:
  void map(int protection, int flags);

  int descriptor_ = -1;
  std::byte* data_ = nullptr;
  size_t offset_ = 0;
  size_t size_ = 0;
};

}  // namespace assay
