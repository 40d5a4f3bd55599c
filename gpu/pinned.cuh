#pragma once

#include <memory>

#include "gpu/check.cuh"

namespace assay::gpu {

template <class T>
using Pinned = std::unique_ptr<T, cudaError_t (*)(void*)>;

/// Host memory that the card can reach directly.
template <class T>
Pinned<T> make_pinned(size_t count) {
  T* values = nullptr;
  check(cudaMallocHost(&values, count * sizeof(T)));
  return {values, cudaFreeHost};
}

}  // namespace assay::gpu
