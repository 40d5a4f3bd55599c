// The filter for any card from sm_75 on. A warp scores 16 rows, and takes its operands straight
// from the cache, where they already lie as `mma` wants them.
#pragma once

#include "gpu/kmeans/sieve.cuh"

namespace assay::kmeans {

inline constexpr u32 portable_threads = 256;
inline constexpr u32 portable_rows = portable_threads / gpu::warp_size * 16;

template <u32 Width>
__global__ void __launch_bounds__(portable_threads) filter_portable(FilterJob job) {
  const size_t first = (size_t{blockIdx.x} * portable_rows) + (size_t{gpu::warp_in_block()} * 16);
  const size_t upper_row = first + (gpu::lane_index() / quad);
  Sieve<Width> sieve(Sieve<Width>::facts_of(job, upper_row), *job.state);
  for (u32 tile = 0; tile < job.centroids.padded_k / Width; ++tile) {
    float scores[Width / 2];
    Sieve<Width>::start(scores, job, tile);
    const u32* a = job.points.block(first, 0) + gpu::lane_index();
    const u32* b = job.centroids.matrix.step(tile, 0) + gpu::lane_index();
    for (u32 step = 0; step < job.points.steps; ++step) {
#pragma unroll
      for (u32 side = 0; side < 64; side += 32) {
        const u32 upper = __ldg(a + side);
        const u32 lower = __ldg(a + side + 64);
#pragma unroll
        for (size_t block = 0; block < Width / 8; ++block) {
          float* sums = scores + (4 * block);
          asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3},{%4,%5},{%6},"
              "{%0,%1,%2,%3};"
              : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
              : "r"(upper), "r"(lower), "r"(__ldg(b + (64 * block) + side)));
        }
      }
      a += size_t{point_tile_rows} * step_words;
      b += size_t{Width} * step_words;
    }
    sieve.add(scores, job, tile);
  }
  sieve.finish(job, upper_row);
}

}  // namespace assay::kmeans
