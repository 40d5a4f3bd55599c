// What the tuned kernels share.
#pragma once

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/filter.hpp"
#include "gpu/warp.cuh"

namespace assay::kmeans {

/// The problem on the card, passed to kernels by value.
template <class T>
struct Data {
  const T* points;
  double* centroids;
  const T* centre;  ///< With `scale`, the filter's `Frame`.
  T scale;
  size_t n;
  u32 dims;
  u32 k;

  [[nodiscard]] __device__ const T* point(size_t i) const { return points + (i * dims); }
  [[nodiscard]] __device__ double* centroid(size_t c) const { return centroids + (c * dims); }
};

/// Labels all points for the present centroids. Its methods only enqueue.
template <class T>
class Assigner {
 public:
  Assigner() = default;
  Assigner(const Assigner&) = delete;
  Assigner& operator=(const Assigner&) = delete;
  virtual ~Assigner() = default;

  virtual void take_points(const Data<T>& /*data*/) {}
  virtual void assign(const Data<T>& data, u32* labels) = 0;
};

/// A team is `distance_lanes` neighbouring threads.
inline constexpr u32 team_size = distance_lanes;
inline constexpr u32 teams_in_warp = gpu::warp_size / team_size;

/// `distance`, to the bit, with a thread of the team for each of its lanes.
template <class T>
__device__ double team_distance(const T* __restrict__ x, const double* __restrict__ c, u32 dims) {
  const u32 member = threadIdx.x % team_size;
  const u32 team = ((1U << team_size) - 1) << (gpu::lane_index() - member);
  double sum = 0;
#pragma unroll 4
  for (u32 j = member; j < dims - (dims % team_size); j += team_size) {
    sum = add_square(sum, x[j], c[j]);
  }
  return add_tail(gpu::sum_lanes<team_size>(sum, team), x, c, dims);
}

}  // namespace assay::kmeans
