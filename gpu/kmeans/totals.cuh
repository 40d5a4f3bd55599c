// The two reductions over all points: the bits that they use, and the inertia.
#pragma once

#include <cub/block/block_reduce.cuh>
#include <numeric>
#include <vector>

#include "algorithms/kmeans/inertia.hpp"
#include "gpu/buffer.cuh"
#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

inline constexpr u32 total_threads = 256;

template <class Value>
__device__ void store_block_total(const Value& own, Value* totals) {
  using Reduce = cub::BlockReduce<Value, total_threads>;
  __shared__ typename Reduce::TempStorage scratch;
  const Value total =
      Reduce(scratch).Reduce(own, [](const Value& a, const Value& b) { return a + b; });
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <class T>
__global__ void __launch_bounds__(total_threads) find_bit_range(Data<T> data, BitRange<T>* totals) {
  BitRange<T> range;
  const size_t count = data.n * data.dims;
  const size_t stride = size_t{gridDim.x} * total_threads;
#pragma unroll 8
  for (size_t at = (size_t{blockIdx.x} * total_threads) + threadIdx.x; at < count; at += stride) {
    range.include(__ldg(data.points + at));
  }
  store_block_total(range, totals);
}

/// A team measures its members' rows one after another, and each member keeps its own.
template <class T>
__global__ void __launch_bounds__(total_threads)
    sum_inertia(Data<T> data, const u32* labels, InertiaSum* totals) {
  InertiaSum sum;
  const u32 member = threadIdx.x % team_size;
  for (size_t row = (size_t{blockIdx.x} * total_threads) + threadIdx.x; row - member < data.n;
       row += size_t{gridDim.x} * total_threads) {
    double own = 0;
    if (data.dims < team_size) {
      if (row < data.n) own = distance(data.point(row), data.centroid(labels[row]), data.dims);
    } else {
      for (u32 turn = 0; turn < team_size; ++turn) {
        const size_t measured = lesser(row - member + turn, data.n - 1);
        const double found =
            team_distance(data.point(measured), data.centroid(labels[measured]), data.dims);
        if (turn == member && row < data.n) own = found;
      }
    }
    sum = sum + InertiaSum::of(own);
  }
  store_block_total(sum, totals);
}

/// Runs a kernel that leaves a total for each block, and adds those on the host.
template <class Value>
class Total {
 public:
  Total(size_t items, size_t multiprocessors)
      : on_card_(gpu::blocks_for(items, total_threads, multiprocessors * 8)),
        on_host_(on_card_.size()) {}

  template <class Kernel, class... Args>
  void start(Kernel kernel, Args... args) {
    kernel<<<static_cast<unsigned>(on_card_.size()), total_threads>>>(args..., on_card_.data());
  }

  Value result() {
    on_card_.read(on_host_.data());
    return std::accumulate(on_host_.begin(), on_host_.end(), Value{});
  }

 private:
  gpu::Buffer<Value> on_card_;
  std::vector<Value> on_host_;
};

}  // namespace assay::kmeans
