// Float64's labels for the rows that the tensor-core filter left open.
#pragma once

#include "gpu/kmeans/sieve.cuh"

namespace assay::kmeans {

inline constexpr u32 recheck_threads = 256;

/// For each multiprocessor. Short rows wait on memory, and want more warps; long ones want
/// registers, to have more loads in flight.
__host__ __device__ constexpr u32 recheck_blocks([[maybe_unused]] u32 team) {
#if __CUDA_ARCH__ == 750
  return 4;  // All that it can hold.
#else
  return team == wide_lanes ? 4 : 6;
#endif
}

/// For a team. The teams of a warp take their nth candidates together, wherever those lie.
template <u32 Team, class T>
__device__ u32 nearest_shortlisted(const Data<T>& data, size_t row, const FilterJob& job) {
  // Each of the first eight members takes two of the shortlist's codes.
  const u32 member = threadIdx.x % Team;
  const u32 shift = gpu::lane_index() - member;
  const u32 team = gpu::whole_warp >> (gpu::warp_size - Team) << shift;
  const u32 codes =
      member < 8 ? reinterpret_cast<const u32*>(job.shortlists + (row * quad))[member] : 0;
  u32 candidates[2];
  u32 open = 0;
#pragma unroll
  for (u32 half = 0; half < 2; ++half) {
    const u32 code = (codes >> (16 * half)) & 0xffff;
    candidates[half] = code == 0 ? 0 : __ldg(job.copied.order + place_of(code, member / 2));
    open |= ((__ballot_sync(team, code != 0) >> shift) & 0xff) << (8 * half);
  }
  Nearest found;
  for (; open != 0; open &= open - 1) {
    const int at = __ffs(static_cast<int>(open)) - 1;
    const u32 c = __shfl_sync(team, at < 8 ? candidates[0] : candidates[1], at % 8, Team);
    found.offer(team_distance<Team>(data.point(row), data.centroid(c), data.dims), c);
  }
  return found.label;
}

/// For a block, whose teams share out the centroids.
template <u32 Team, class T>
__device__ void label_crowded(const Data<T>& data, size_t row, u32* labels) {
  constexpr u32 teams = recheck_threads / Team;
  __shared__ double distances[teams];
  __shared__ u32 choices[teams];
  const u32 team = threadIdx.x / Team;
  Nearest found;
  for (u32 c = team; c < data.k; c += teams) {
    found.offer(team_distance<Team>(data.point(row), data.centroid(c), data.dims), c);
  }
  if (threadIdx.x % Team == 0) {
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

template <u32 Team, class T>
__global__ void __launch_bounds__(recheck_threads, recheck_blocks(Team))
    recheck(Data<T> data, FilterJob job) {
  __shared__ u8 lists[recheck_threads / gpu::warp_size][gpu::window_rows];
  for (u32 at = blockIdx.x; at < job.copied.state->crowded; at += gridDim.x) {
    label_crowded<Team>(data, job.crowded_rows[at], job.labels);
  }
  u8* list = lists[gpu::warp_in_block()];
  const auto unsure = [&](size_t row) { return job.labels[row] == unsure_label; };
  gpu::for_each_window(data.n, list, unsure, [&](size_t first, u32 count) {
    for (u32 at = gpu::lane_index(); at < count; at += gpu::warp_size) {
      gpu::prefetch(job.shortlists + ((first + list[at]) * quad));
      gpu::prefetch(data.point(first + list[at]));
    }
    for (u32 at = gpu::lane_index() / Team; at < count; at += gpu::warp_size / Team) {
      const size_t row = first + list[at];
      const u32 label = nearest_shortlisted<Team>(data, row, job);
      if (threadIdx.x % Team == 0) job.labels[row] = label;
    }
  });
}

}  // namespace assay::kmeans
