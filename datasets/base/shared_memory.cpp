#include "datasets/base/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"

namespace assay {
namespace {

size_t into_page(size_t offset) { return offset % static_cast<size_t>(getpagesize()); }

}  // namespace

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
  std::swap(offset_, other.offset_);
  std::swap(size_, other.size_);
  return *this;
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_ - into_page(offset_), into_page(offset_) + size_);
  if (descriptor_ >= 0) close(descriptor_);
}

SharedMemory SharedMemory::map_of(Region region, bool writable) {
  SharedMemory memory;
  if (region.size == 0) return memory;
  memory.descriptor_ = fcntl(region.descriptor, F_DUPFD_CLOEXEC, 0);
  memory.offset_ = region.offset;
  memory.size_ = region.size;
  memory.map(writable ? PROT_READ | PROT_WRITE : PROT_READ, MAP_POPULATE);
  return memory;
}

SharedMemory SharedMemory::map_file(const std::string& path, size_t offset, size_t size) {
  SharedMemory file;
  file.descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file.descriptor_ < 0) fail(Exit::usage, "cannot open {}: {}", path, system_reason());
  return map_of({file.descriptor_, offset, size}, false);
}

SharedMemory SharedMemory::copy_of(std::span<const std::byte> bytes) {
  SharedMemory memory(bytes.size(), "the input");
  std::ranges::copy(bytes, memory.data_);
  return memory;
}

void SharedMemory::map(int protection, int flags) {
  if (size_ == 0) return;
  const size_t lead = into_page(offset_);
  void* address = mmap(nullptr, lead + size_, protection, MAP_SHARED | flags, descriptor_,
                       static_cast<off_t>(offset_ - lead));
  if (address == MAP_FAILED) {
    fail(Exit::limit, "cannot map {} more of memory: {}; the limit here is {}",
         format_bytes(static_cast<double>(size_)), system_reason(),
         format_bytes(static_cast<double>(memory_limit())));
  }
  data_ = static_cast<std::byte*>(address) + lead;
  madvise(address, size_, MADV_HUGEPAGE);
}

}  // namespace assay
