// How much of the card a cell may take: what is free, and no more than the job allows.
#pragma once

#include <cstdio>

#include "datasets/base/portable.hpp"
#include "gpu/check.cuh"

namespace assay::gpu {

/// `Device` sets the limit, and each `Buffer` counts towards it.
inline size_t memory_limit = ~size_t{0};
inline size_t memory_held = 0;

/// Some of the card stays free for each process's kernels, which are loaded when first used.
inline size_t free_memory(size_t processes) {
  const size_t for_kernels = processes * (size_t{128} << 20);
  size_t free = 0;
  size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free - lesser(free, for_kernels);
}

inline size_t memory_left() { return lesser(free_memory(1), memory_limit - memory_held); }

[[noreturn]] inline void refuse_memory(size_t more) {
  const auto megabytes = [](size_t size) {
    char text[32];
    std::snprintf(text, sizeof text, "%.*f MB", size < 10'000'000 ? 3 : 0,
                  static_cast<double>(size) / 1e6);
    return std::string(text);
  };
  throw Error(Exit::limit, "the data does not fit on the card: it needs at least " +
                               megabytes(memory_held + more) + ", and the limit is " +
                               megabytes(memory_held + memory_left()));
}

inline void require_memory(size_t more) {
  if (more > memory_left()) refuse_memory(more);
}

}  // namespace assay::gpu
