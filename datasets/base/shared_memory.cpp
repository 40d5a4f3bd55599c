#include "datasets/base/shared_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"

namespace assay {

SharedMemory::SharedMemory(size_t size, std::string_view what) : SharedMemory() {
  require_memory(static_cast<double>(size), what);
  size_ = size;
  descriptor_ = memfd_create("assay", MFD_CLOEXEC);
  if (descriptor_ < 0 || ftruncate(descriptor_, static_cast<off_t>(size)) != 0) {
    fail(Exit::limit, "cannot make shared memory for {}: {}", what, system_reason());
  }
  map(PROT_READ | PROT_WRITE, 0);
}

SharedMemory::SharedMemory(SharedMemory&& other) noexcept { *this = std::move(other); }

SharedMemory& SharedMemory::operator=(SharedMemory&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, size_);
  if (descriptor_ >= 0) close(descriptor_);
}

SharedMemory SharedMemory::inherit(int descriptor, bool writable) {
  SharedMemory memory;
  memory.descriptor_ = descriptor;
  memory.size_ = static_cast<size_t>(lseek(descriptor, 0, SEEK_END));
  memory.map(writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_POPULATE);
  return memory;
}

SharedMemory SharedMemory::copy_of(std::span<const std::byte> bytes) {
  SharedMemory memory(bytes.size(), "the input");
  std::ranges::copy(bytes, memory.data_);
  return memory;
}

void SharedMemory::map(int protection, int flags) {
  if (size_ == 0) return;
  void* address = mmap(nullptr, size_, protection, MAP_SHARED | flags, descriptor_, 0);
  if (address == MAP_FAILED) {
    fail(Exit::limit, "cannot map {} of memory: {}", format_bytes(static_cast<double>(size_)),
         system_reason());
  }
  data_ = static_cast<std::byte*>(address);
  madvise(address, size_, MADV_HUGEPAGE);
}

}  // namespace assay
