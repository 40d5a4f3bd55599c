#pragma once

#include <algorithm>

#include "algorithms/cell.hpp"
#include "datasets/base/stopwatch.hpp"
#include "gpu/memory.cuh"

namespace assay::gpu {

static __global__ void probe() {}

/// The card that a job names, with its context made. Construct it before any other CUDA call.
class Device {
 public:
  explicit Device(const Job& job) {
    int count = 0;
    if (const cudaError_t result = cudaGetDeviceCount(&count); result != cudaSuccess) {
      throw Error(Exit::unavailable, std::string("CUDA: ") + cudaGetErrorString(result));
    }
    if (job.device >= count) {
      throw Error(Exit::unavailable, "there is no device " + std::to_string(job.device) +
                                         "; this machine has " + std::to_string(count));
    }
    const int device =
        job.device >= 0 ? job.device : static_cast<int>(job.ranks->index_on_host) % count;
    memory_limit = job.gpu_memory;
    check(cudaSetDevice(device));
    check(cudaGetDeviceProperties(&properties_, device));
    int kilohertz = 0;
    check(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrMemoryClockRate, device));
    rated_bandwidth_ = 2e3 * kilohertz * properties_.memoryBusWidth / 8;  // Twice a cycle.
    const Stopwatch loading;
    cudaFuncAttributes attributes{};
    if (const cudaError_t result = cudaFuncGetAttributes(&attributes, probe);
        result != cudaSuccess) {
      throw Error(Exit::unavailable,
                  std::string(cudaGetErrorString(result)) + ": the card is sm_" +
                      std::to_string((properties_.major * 10) + properties_.minor) +
                      " and the cell was built for " + built_for() +
                      "; set ASSAY_CUDA_ARCHITECTURES and build again");
    }
    if (attributes.ptxVersion < attributes.binaryVersion) jit_seconds_ = loading.seconds();
    if (job.ranks->count == 1) return;
    // Once a process, as a rank that turns to streaming comes here again without the others.
    static const size_t share = share_of_card(*job.ranks);
    memory_limit = lesser(memory_limit, share);
  }

  [[nodiscard]] size_t multiprocessors() const {
    return static_cast<size_t>(properties_.multiProcessorCount);
  }
  /// The most shared memory that a block can ask for.
  [[nodiscard]] size_t shared_bytes() const { return properties_.sharedMemPerBlockOptin; }

  /// `threads` is how many host threads feed the card.
  [[nodiscard]] Platform platform(int threads = 1) const {
    Platform platform{
        threads, {}, static_cast<size_t>(properties_.l2CacheSize), rated_bandwidth_, jit_seconds_};
    std::copy_n(properties_.name, platform.device.size() - 1, platform.device.begin());
    return platform;
  }

 private:
  /// The ranks on one card divide what is free when all have a context and none has a buffer.
  [[nodiscard]] size_t share_of_card(const Ranks& ranks) const {
    const auto own = std::to_array(properties_.uuid.bytes);
    const auto sharers = static_cast<size_t>(std::ranges::count(ranks.each(own), own));
    const size_t share = free_memory(sharers) / sharers;
    ranks.meet();
    return share;
  }

  static std::string built_for() {
    std::string names;
#ifdef __CUDA_ARCH_LIST__
    for (const int architecture : {__CUDA_ARCH_LIST__}) {
      names += (names.empty() ? "sm_" : ", sm_") + std::to_string(architecture / 10);
    }
#endif
    return names;
  }

  cudaDeviceProp properties_{};
  double rated_bandwidth_ = 0;
  double jit_seconds_ = 0;
};

}  // namespace assay::gpu
