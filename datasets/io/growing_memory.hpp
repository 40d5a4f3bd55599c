#pragma once

#include "datasets/base/shared_memory.hpp"

namespace assay {

/// Shared memory whose size is not known beforehand. It is filled by writing to its descriptor,
/// which costs no second copy, no zeroing and no page faults.
class GrowingMemory {
 public:
  /// `what` names the bytes in a refusal.
  explicit GrowingMemory(const std::string& what) : what_(what + " to memory"), file_(0, what) {}

  template <class T>
  void append(std::span<T> values) {
    append_bytes({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
  }
  /// Frees all past `size`.
  void shorten(size_t size);

  [[nodiscard]] Region region() const { return {file_.region().descriptor, 0, size_}; }
  [[nodiscard]] SharedMemory map() const { return SharedMemory::map_of(region(), true); }

 private:
  void append_bytes(std::string_view bytes);

  std::string what_;
  SharedMemory file_;
  size_t size_ = 0;
};

/// Refuses a file that will not fit, when a `part` of it (0 if unknown) has come to `bytes`.
void require_memory_for_file(size_t bytes, double part, const std::string& name);

}  // namespace assay
