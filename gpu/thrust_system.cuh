// What differs between Thrust on a card and Thrust on OpenMP, which is the `emulated` backend.
#pragma once

#ifdef __CUDACC__
#include "gpu/device.cuh"
#else
#include "algorithms/cell.hpp"
#include "algorithms/team.hpp"
#endif

#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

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
T* raw(thrust::device_vector<T>& values) {
  return thrust::raw_pointer_cast(values.data());
}

template <class Body>
void for_each_index(size_t count, Body body) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<size_t>(0), count, body);
}

template <class T>
ASSAY_SHARED void atomic_add(T& sum, T term) {
  cuda::atomic_ref<T, cuda::thread_scope_device>(sum).fetch_add(term, cuda::memory_order_relaxed);
}

}  // namespace assay::gpu
