// The filter for any card from sm_75 on. A warp scores 16 rows, and takes its operands straight
// from the cache, where they already lie as `mma` wants them.
#pragma once

#include "gpu/kmeans/sieve.cuh"

namespace assay::kmeans {

inline constexpr u32 portable_threads = 256;
inline constexpr u32 portable_rows = portable_threads / gpu::warp_size * 16;

/// Adds the products of 8 columns. `b` is this lane's word of the first centroids' block.
template <size_t Size>
__device__ void multiply_blocks(float (&scores)[Size], u32 upper, u32 lower, const u32* b) {
#pragma unroll
  for (size_t at = 0; at < Size; at += 4) {
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0,%1,%2,%3},{%4,%5},{%6},{%0,%1,%2,%3};"
        : "+f"(scores[at]), "+f"(scores[at + 1]), "+f"(scores[at + 2]), "+f"(scores[at + 3])
        : "r"(upper), "r"(lower), "r"(__ldg(b + (16 * at))));
  }
}

template <u32 Width>
__global__ void __launch_bounds__(portable_threads) filter_portable(FilterJob job) {
  const u32 first = (blockIdx.x * portable_rows) + (gpu::warp_in_block() * 16);
  const u32 row = first + Sieve<Width>::own_row();
  const u32 weights = weight_word(threadIdx.x % quad);
  Sieve<Width> sieve(job.facts[row], job.copied.state->error);
  for (u32 tile = 0; tile < job.centroids.padded_k / Width; ++tile) {
    const u32* a = job.points.block(first, 0) + gpu::lane_index();
    const u32* b = job.centroids.matrix.step(tile, 0) + gpu::lane_index();
    float scores[Width / 2]{};
    multiply_blocks(scores, weights, weights, b);
    for (u32 step = 0; step < job.points.steps; ++step, a += size_t{point_tile_rows} * step_words) {
      b += size_t{Width} * step_words;
      multiply_blocks(scores, __ldg(a), __ldg(a + 64), b);
      multiply_blocks(scores, __ldg(a + 32), __ldg(a + 96), b + 32);
    }
    sieve.sift(scores, job, job.copied.tile_norms[tile]);
    sieve.list(tile);
  }
  sieve.finish(job, row);
}

}  // namespace assay::kmeans
