// Labels for points of up to three dimensions, too few to feed a tensor core.
//
// A score is one multiply-add a dimension in float32. Each thread holds several points, so a
// centroid is loaded once for all of them. Comparisons cost more than the arithmetic, so it keeps
// only the least score of each group of centroids, and afterwards looks inside the best group.
#pragma once

#include "gpu/kmeans/centroid_copies.cuh"

namespace assay::kmeans {

inline constexpr size_t direct_dims = 3;

/// A centroid is its negated coordinates, then its half norm. The same members of all groups lie
/// together, so threads that look into different groups still read few cache lines.
struct DirectCentroids {
  static constexpr u32 group_size = 8;
  static constexpr float absolute_error = 0x1p-60F;
  float4* table;
  u32 padded_k;

  [[nodiscard]] __device__ u32 tile_size() const { return padded_k; }
  [[nodiscard]] __device__ static bool sorted() { return false; }
  [[nodiscard]] __device__ u32 groups() const { return padded_k / group_size; }
  [[nodiscard]] __device__ float4* at(u32 group, u32 member) const {
    return table + ((member * groups()) + group);
  }
  [[nodiscard]] __device__ float4* at(size_t c) const {
    return at(static_cast<u32>(c / group_size), c % group_size);
  }
  __device__ double store(size_t c, u32 j, double value) const {
    return -(reinterpret_cast<float*>(at(c))[j] = static_cast<float>(-value));
  }
  __device__ void store_half_norm(size_t c, float value) const { at(c)->w = value; }
};

template <u32 Dims>
struct DirectPoint {
  float x[Dims]{};
  float best = never_score;
  float second = never_score;  ///< The least score outside the best group.
  u32 group = 0;

  [[nodiscard]] __device__ float score(float4 centroid) const {
    const float coordinates[]{centroid.x, centroid.y, centroid.z};
    float sum = centroid.w;
#pragma unroll
    for (u32 j = 0; j < Dims; ++j) sum = std::fma(x[j], coordinates[j], sum);
    return sum;
  }
};

/// Float64's choice among the centroids that score within `threshold`.
template <u32 Dims, class T>
__device__ __noinline__ u32 recheck_direct(Data<T> data, DirectCentroids centroids,
                                           DirectPoint<Dims> point, size_t row, float threshold) {
  Nearest found;
  for (u32 c = 0; c < data.k; ++c) {
    if (point.score(__ldg(centroids.at(c))) > threshold) continue;
    found.offer(distance(data.point(row), data.centroid(c), Dims), c);
  }
  return found.label;
}

template <u32 Dims, class T>
__device__ u32 decide_direct(const Data<T>& data, const DirectCentroids& centroids,
                             const DirectPoint<Dims>& point, size_t row, const ScoreBound& bound,
                             const CentroidLimits& limits) {
  float square = 0x1p-100F;
#pragma unroll
  for (const float value : point.x) square += value * value;
  const float norm = rough_root(square);
  const float threshold =
      bound.reach(norm, point.best) < far_norm
          ? point.best + (2 * bound.slack(norm, bound.copy().at(norm), point.best, limits))
          : HUGE_VALF;
  u32 members = 0;
#pragma unroll
  for (u32 member = 0; member < DirectCentroids::group_size; ++member) {
    if (point.score(__ldg(centroids.at(point.group, member))) <= threshold) members |= 1U << member;
  }
  if (point.second > threshold && __popc(members) == 1) {
    return (point.group * DirectCentroids::group_size) + __ffs(static_cast<int>(members)) - 1;
  }
  return recheck_direct(data, centroids, point, row, threshold);
}

inline constexpr u32 direct_threads = 128;

template <u32 Dims, u32 Held, class T>
__global__ void __launch_bounds__(direct_threads)
    label_directly(Data<T> data, DirectCentroids centroids, ScoreBound bound, CopyResults copied,
                   u32* labels) {
  const size_t first = (size_t{blockIdx.x} * direct_threads * Held) + threadIdx.x;
  DirectPoint<Dims> points[Held];
#pragma unroll
  for (u32 p = 0; p < Held; ++p) {
    const T* x = data.points + (lesser(first + (size_t{p} * direct_threads), data.n - 1) * Dims);
#pragma unroll
    for (u32 j = 0; j < Dims; ++j) points[p].x[j] = framed(x[j], data.centre[j], data.scale);
  }
  for (u32 group = 0; group < centroids.groups(); ++group) {
    float least[Held];
#pragma unroll
    for (u32 member = 0; member < DirectCentroids::group_size; ++member) {
      const float4 centroid = __ldg(centroids.at(group, member));
#pragma unroll
      for (u32 p = 0; p < Held; ++p) {
        const float score = points[p].score(centroid);
        least[p] = member == 0 ? score : fminf(least[p], score);
      }
    }
#pragma unroll
    for (u32 p = 0; p < Held; ++p) {
      DirectPoint<Dims>& point = points[p];
      point.second = fminf(point.second, fmaxf(point.best, least[p]));
      if (least[p] < point.best) point.group = group;
      point.best = fminf(point.best, least[p]);
    }
  }
  const CentroidLimits limits{copied.tile_norms[0], copied.state->error};
#pragma unroll
  for (u32 p = 0; p < Held; ++p) {
    const size_t row = first + (size_t{p} * direct_threads);
    if (row < data.n) labels[row] = decide_direct(data, centroids, points[p], row, bound, limits);
  }
}

template <class T>
__global__ void find_bit_range(Data<T> data, BitRange<T>* range) {
  BitRange<T> own;
  for (size_t at = (size_t{blockIdx.x} * blockDim.x) + threadIdx.x; at < data.n * data.dims;
       at += size_t{gridDim.x} * blockDim.x) {
    own.include(data.points[at]);
  }
  merge_into(own, range);
}

template <class T>
class DirectAssigner final : public Assigner<T> {
 public:
  DirectAssigner(const Problem& problem, size_t multiprocessors)
      : table_(round_up(problem.k, DirectCentroids::group_size)),
        copier_(table_.size()),
        bound_(problem.dims, {0x1p-23F, DirectCentroids::absolute_error}, 0x1p-21, 0x1p-100),
        fills_card_(problem.n >= multiprocessors * 4 * direct_threads * held) {}

  void take_points(const Data<T>& data, BitRange<T>* range) override {
    find_bit_range<<<gpu::blocks_for(data.n, size_t{16} * direct_threads), direct_threads>>>(data,
                                                                                             range);
  }

  void assign(const Data<T>& data, u32* labels) override {
    const DirectCentroids centroids{table_.data(), static_cast<u32>(table_.size())};
    const CopyResults copied = copier_.copy(data, centroids);
    const std::array few{label_directly<1, 1, T>, label_directly<2, 1, T>, label_directly<3, 1, T>};
    const std::array many{label_directly<1, held, T>, label_directly<2, held, T>,
                          label_directly<3, held, T>};
    const auto kernel = (fills_card_ ? many : few).at(data.dims - 1);
    const unsigned blocks =
        gpu::blocks_for(data.n, size_t{direct_threads} * (fills_card_ ? held : 1));
    kernel<<<blocks, direct_threads>>>(data, centroids, bound_, copied, labels);
  }

 private:
  static constexpr u32 held = 8;

  gpu::Buffer<float4> table_;
  CentroidCopier copier_;
  ScoreBound bound_;
  bool fills_card_;
};

}  // namespace assay::kmeans
