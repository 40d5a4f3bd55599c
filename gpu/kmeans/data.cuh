// What the tuned kernels share.
#pragma once

#include <cuda/std/type_traits>

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/filter.hpp"
#include "algorithms/kmeans/fixed_point.hpp"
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

  /// Makes any copies, and widens `range` by the points on the way.
  virtual void take_points(const Data<T>& data, BitRange<T>* range) = 0;
  virtual void assign(const Data<T>& data, u32* labels) = 0;
};

template <class T>
__device__ void merge_into(BitRange<T> own, BitRange<T>* range) {
  using Bits = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
  // Nearly always an earlier warp has found as much, and there is nothing to write.
  if (own.largest > gpu::latest(&range->largest))
    atomicMax(reinterpret_cast<Bits*>(&range->largest), own.largest);
  if (own.finest < gpu::latest(&range->finest))
    atomicMin(reinterpret_cast<Bits*>(&range->finest), own.finest);
}

/// `distance_in_lanes<Team>`, to the bit, by a team of neighbouring threads, one for each lane.
/// `Together` says that all teams of the warp call this at once.
template <u32 Team, bool Together = false, class T>
__device__ double team_distance(const T* x, const double* c, u32 dims) {
  const u32 member = threadIdx.x % Team;
  const u32 team = gpu::whole_warp >> (gpu::warp_size - Team) << (gpu::lane_index() - member);
  const u32 whole = dims - (dims % Team);
  double sum = 0;
  auto add = [&, j = member](auto batch) mutable {
#pragma unroll 1
    for (; j + ((batch - 1) * Team) < whole; j += batch * Team) {
#pragma unroll
      for (u32 b = 0; b < batch; ++b) {
        sum = add_square(sum, __ldg(x + j + (b * Team)), __ldg(c + j + (b * Team)));
      }
    }
  };
  add(cuda::std::integral_constant<u32, Team == wide_lanes ? 8 : 4>());
  add(cuda::std::integral_constant<u32, 2>());
  add(cuda::std::integral_constant<u32, 1>());
  sum = gpu::sum_lanes<Team>(sum, Together || Team == gpu::warp_size ? gpu::whole_warp : team);
#pragma unroll 4
  for (u32 j = whole; j < dims; ++j) sum = add_square(sum, __ldg(x + j), __ldg(c + j));
  return sum;
}

}  // namespace assay::kmeans
