#pragma once

#include <cuda_runtime.h>

#include <string>

#include "datasets/base/error.hpp"

namespace assay::gpu {

inline void check(cudaError_t result, const char* file = __builtin_FILE(),
                  int line = __builtin_LINE()) {
  if (result == cudaSuccess) return;
  throw Error(Exit::failed, std::string("CUDA: ") + cudaGetErrorString(result) + " at " + file +
                                ":" + std::to_string(line));
}

/// Waits for all enqueued work, and reports any launch that failed.
inline void wait(const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
  check(cudaGetLastError(), file, line);
  check(cudaDeviceSynchronize(), file, line);
}

}  // namespace assay::gpu
