// What differs between Thrust on a card and Thrust on OpenMP, which is the `emulated` backend.
#pragma once

#ifdef __CUDACC__
#include "gpu/device.cuh"
#else
#include "algorithms/cell.hpp"
#include "algorithms/team.hpp"
#endif

#include <cuda/atomic>

namespace assay::gpu {

#ifndef __CUDACC__
inline void wait() {}

class Device {
 public:
  explicit Device(const Job& job) : threads_(start_team(job.threads)) {}
  [[nodiscard]] Platform platform() const { return {threads_, {}}; }

 private:
  int threads_;
};
#endif

template <class T>
ASSAY_SHARED void atomic_add(T& sum, T term) {
  cuda::atomic_ref<T, cuda::thread_scope_device>(sum).fetch_add(term, cuda::memory_order_relaxed);
}

}  // namespace assay::gpu
