// A reduction in one launch, with its result written straight to the host.
//
// The last block to finish adds up all the blocks' sums, in a fixed order. The grid depends only on
// the length, so the bits do too.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "gpu/buffer.cuh"
#include "gpu/pinned.cuh"
#include "gpu/vector/pack.cuh"

namespace assay::vectors {

inline constexpr u32 reduce_threads = 512;
/// Loads that a thread has in flight; their sum is in the data's precision.
inline constexpr u32 reduce_loads = 4;

template <Op op, class T>
__global__ void __launch_bounds__(reduce_threads)
    sum_terms(Operands<T> v, T factor, double* sums, u32* finished, double* result) {
  using Block = cub::BlockReduce<double, reduce_threads>;
  __shared__ typename Block::TempStorage storage;
  constexpr size_t tile = size_t{reduce_threads} * reduce_loads;
  double sum = 0;
  for (size_t first = blockIdx.x * tile; first < Pack<T>::count(v.n); first += gridDim.x * tile) {
    T part = 0;
#pragma unroll
    for (size_t i = 0; i < reduce_loads; ++i) {
      part += Pack<T>::template elements<op>(v, first + (i * reduce_threads) + threadIdx.x, factor)
                  .sum();
    }
    sum += part;
  }
  sum = Block(storage).Sum(sum);
  if (gridDim.x > 1) {
    bool last = false;
    if (threadIdx.x == 0) {
      sums[blockIdx.x] = sum;
      __threadfence();
      last = atomicInc(finished, gridDim.x - 1) == gridDim.x - 1;  // It wraps for the next launch.
    }
    if (__syncthreads_or(last ? 1 : 0) == 0) return;
    sum = 0;
    for (u32 i = threadIdx.x; i < gridDim.x; i += reduce_threads) sum += gpu::latest(sums + i);
    sum = Block(storage).Sum(sum);
  }
  if (threadIdx.x == 0) *result = sum;
}

class Reducer {
 public:
  template <Op op, class T>
  [[nodiscard]] double sum(Operands<T> v, T factor) const {
    volatile double& result = *result_;
    result = bits_as<double>(~u64{0});
    const unsigned blocks = gpu::blocks_for(greater<size_t>(Pack<T>::count(v.n), 1),
                                            reduce_threads * reduce_loads, most_blocks);
    sum_terms<op>
        <<<blocks, reduce_threads>>>(v, factor, sums_.data(), finished_.data(), result_.get());
    // The result is the kernel's last act, and the host sees it sooner than the driver would say.
    for (u32 spins = 0; is_pending(result) && spins < patience; ++spins) {
    }
    if (is_pending(result)) gpu::wait();
    return result;
  }

 private:
  static constexpr size_t most_blocks = 8192;
  static constexpr u32 patience = 4'000'000;

  gpu::Buffer<double> sums_{most_blocks};
  gpu::Buffer<u32> finished_{1};
  gpu::Pinned<double> result_ = gpu::make_pinned<double>(1);
};

}  // namespace assay::vectors
