// Float64's labels for the rows that the tensor-core filter left open.
#pragma once

#include "gpu/kmeans/sieve.cuh"

namespace assay::kmeans {

inline constexpr u32 recheck_threads = 256;

/// For a team. The teams of a warp take their nth candidates together, wherever those lie.
template <class T>
__device__ u32 nearest_shortlisted(const Data<T>& data, size_t row, const u64* shortlists) {
  u64 lists[quad];
#pragma unroll
  for (u32 member = 0; member < quad; ++member) lists[member] = shortlists[(row * quad) + member];
  Nearest found;
  while ((lists[0] | lists[1] | lists[2] | lists[3]) != 0) {
    u32 c = no_label;
#pragma unroll
    for (u32 member = 0; member < quad; ++member) {
      if (c != no_label || lists[member] == 0) continue;
      c = centroid_of(lists[member] & 0xffff, member);
      lists[member] >>= 16;
    }
    found.offer(team_distance(data.point(row), data.centroid(c), data.dims), c);
  }
  return found.label;
}

/// For a block, whose teams share out the centroids.
template <class T>
__device__ void label_crowded(const Data<T>& data, size_t row, u32* labels) {
  constexpr u32 teams = recheck_threads / team_size;
  __shared__ double distances[teams];
  __shared__ u32 choices[teams];
  const u32 team = threadIdx.x / team_size;
  Nearest found;
  for (u32 c = team; c < data.k; c += teams) {
    found.offer(team_distance(data.point(row), data.centroid(c), data.dims), c);
  }
  if (threadIdx.x % team_size == 0) {
    distances[team] = found.distance;
    choices[team] = found.label;
  }
  __syncthreads();
  if (threadIdx.x == 0) {
    for (u32 other = 1; other < teams; ++other) found.offer(distances[other], choices[other]);
    labels[row] = found.label;
  }
  __syncthreads();
}

template <class T>
__global__ void __launch_bounds__(recheck_threads) recheck(Data<T> data, FilterJob job) {
  __shared__ u8 lists[recheck_threads / gpu::warp_size][gpu::window_rows];
  for (u32 at = blockIdx.x; at < job.state->crowded; at += gridDim.x) {
    label_crowded(data, job.crowded_rows[at], job.labels);
  }
  u8* list = lists[gpu::warp_in_block()];
  const auto unsure = [&](size_t row) { return job.labels[row] == unsure_label; };
  gpu::for_each_window(data.n, list, unsure, [&](size_t first, u32 count) {
    for (u32 at = gpu::lane_index(); at < count; at += gpu::warp_size) {
      gpu::prefetch(job.shortlists + ((first + list[at]) * quad));
      gpu::prefetch(data.point(first + list[at]));
    }
    for (u32 at = gpu::lane_index() / team_size; at < count; at += teams_in_warp) {
      const size_t row = first + list[at];
      const u32 label = nearest_shortlisted(data, row, job.shortlists);
      if (threadIdx.x % team_size == 0) job.labels[row] = label;
    }
  });
}

}  // namespace assay::kmeans
