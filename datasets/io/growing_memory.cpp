#include "datasets/io/growing_memory.hpp"

#include <unistd.h>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/write_all.hpp"

namespace assay {

void GrowingMemory::append_bytes(std::string_view bytes) {
  write_all(region().descriptor, bytes, what_.c_str(), Exit::limit);
  size_ += bytes.size();
}

void GrowingMemory::shorten(size_t size) {
  if (ftruncate(region().descriptor, static_cast<off_t>(size)) != 0) {
    fail(Exit::limit, "cannot write {}: {}", what_, system_reason());
  }
  size_ = size;
}

void require_memory_for_file(size_t bytes, double part, const std::string& name) {
  const auto held = static_cast<double>(bytes);
  const auto limit = static_cast<double>(memory_limit());
  // A file's start may be denser than the rest, so only a long one and a clear excess count.
  if (held > limit / 16 && part > 0 && held / part > 1.25 * limit) {
    require_memory(held / part, fmt::format("{}, going by its first {:.2g}%,", name, 100 * part));
  }
  // A cgroup kills at its limit, so stop while there is room for the program itself.
  if (held > 0.9 * limit) {
    require_memory(held / 0.9, fmt::format("{}, with {} of data so far and room to work,", name,
                                           format_bytes(held)));
  }
}

}  // namespace assay
