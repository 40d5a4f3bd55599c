#pragma once

#include <cub/block/block_reduce.cuh>
#include <numeric>
#include <vector>

#include "algorithms/kmeans/inertia.hpp"
#include "gpu/buffer.cuh"
#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

inline constexpr u32 inertia_threads = 256;

/// Adds to a total for each block. A team measures its members' rows one after another, and each
/// member keeps its own.
template <u32 Team, class T>
__global__ void __launch_bounds__(inertia_threads)
    sum_inertia(Data<T> data, const u32* labels, InertiaSum* totals) {
  InertiaSum sum;
  const u32 member = threadIdx.x % Team;
  for (size_t row = (size_t{blockIdx.x} * inertia_threads) + threadIdx.x;
       row - gpu::lane_index() < data.n; row += size_t{gridDim.x} * inertia_threads) {
    const T* x = data.point(lesser(row, data.n - 1));
    const u32 label = labels[lesser(row, data.n - 1)];
    double own = 0;
    if (data.dims < Team) {
      own = add_tail(0.0, x, data.centroid(label), 0, data.dims);
    } else {
      gpu::prefetch(x);
      for (u32 turn = 0; turn < Team; ++turn) {
        const double found = team_distance<Team, true>(
            data.point(lesser(row - member + turn, data.n - 1)),
            data.centroid(__shfl_sync(gpu::whole_warp, label, static_cast<int>(turn), Team)),
            data.dims);
        if (turn == member) own = found;
      }
    }
    if (row < data.n) sum = sum + InertiaSum::of(own);
  }
  using Reduce = cub::BlockReduce<InertiaSum, inertia_threads>;
  __shared__ typename Reduce::TempStorage scratch;
  sum = Reduce(scratch).Reduce(sum, [](const InertiaSum& a, const InertiaSum& b) { return a + b; });
  if (threadIdx.x == 0) totals[blockIdx.x] = totals[blockIdx.x] + sum;
}

class Inertia {
 public:
  Inertia(size_t n, size_t multiprocessors)
      : on_card_(gpu::blocks_for(greater<size_t>(n, 1), inertia_threads, multiprocessors * 24)),
        on_host_(on_card_.size()) {}

  template <class T>
  void add(const Data<T>& data, const u32* labels) const {
    const auto kernel =
        data.dims < wide_dims ? sum_inertia<distance_lanes, T> : sum_inertia<wide_lanes, T>;
    kernel<<<static_cast<unsigned>(on_card_.size()), inertia_threads>>>(data, labels,
                                                                        on_card_.data());
  }

  /// Of all that each rank has added since the last time.
  double take(const Ranks& ranks) {
    on_card_.read(on_host_.data());
    on_card_.fill_bytes(0);
    return ranks.total(std::accumulate(on_host_.begin(), on_host_.end(), InertiaSum{})).value();
  }

 private:
  gpu::Buffer<InertiaSum> on_card_;
  std::vector<InertiaSum> on_host_;
};

}  // namespace assay::kmeans
