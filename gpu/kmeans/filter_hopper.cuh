// The filter for Hopper. One block stays on each multiprocessor: a thread feeds shared memory by
// bulk copies, and four warpgroups each score 64 rows with `wgmma`. They drift apart, so while one
// sifts its scores the others keep the tensor cores busy. A tile of points that fits its ring is
// loaded once, and meets every tile of centroids there.
#pragma once

#include "gpu/hopper.cuh"
#include "gpu/kmeans/sieve.cuh"

namespace assay::kmeans {

inline constexpr u32 hopper_scorers = point_tile_rows / 16 * gpu::warp_size;
inline constexpr u32 hopper_threads = hopper_scorers + 128;
inline constexpr u32 ring_slots = 4;
/// A slot holds up to this many steps of a tile.
inline constexpr u32 slot_steps = 4;
inline constexpr u32 step_row_bytes = step_words * sizeof(u32);

inline size_t hopper_shared_bytes(u32 width, u32 steps) {
  return size_t{ring_slots} * lesser(steps, slot_steps) * (point_tile_rows + width) *
         step_row_bytes;
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

template <u32 Width>
class HopperFilter {
 public:
  __device__ HopperFilter(const FilterJob& job, u32 barriers, u32 slots)
      : job_(job),
        points_(barriers, slots, held_steps() * point_step_bytes),
        centroids_(barriers + (ring_slots * 16),
                   slots + (ring_slots * held_steps() * point_step_bytes),
                   held_steps() * centroid_step_bytes) {}

  __device__ void set_up() const {
    points_.set_up(hopper_scorers / gpu::warp_size);
    centroids_.set_up(hopper_scorers / gpu::warp_size);
  }

  __device__ void feed() const {
    u32 point_turn = 0;
    u32 centroid_turn = 0;
    for (u32 rows = blockIdx.x; rows < row_tiles(); rows += gridDim.x) {
      for (u32 tile = 0; tile < tiles(); ++tile) {
        for (u32 step = 0; step < steps(); step += slot_steps) {
          const u32 count = lesser(steps() - step, slot_steps);
          if (tile == 0 || !points_stay()) {
            points_.fill(point_turn++, job_.points.step(rows, step), count * point_step_bytes);
          }
          centroids_.fill(centroid_turn++, job_.centroids.matrix.step(tile, step),
                          count * centroid_step_bytes);
        }
      }
    }
  }

  __device__ void score() {
    const u32 own_row = (gpu::warp_in_block() * 16) + (gpu::lane_index() / quad);
    const auto upper_row = [&](u32 rows) { return (size_t{rows} * point_tile_rows) + own_row; };
    const RoundState state = *job_.state;
    auto facts = Sieve<Width>::facts_of(job_, upper_row(blockIdx.x));
    for (u32 rows = blockIdx.x; rows < row_tiles(); rows += gridDim.x) {
      Sieve<Width> sieve(facts, state);
      // Asked for a tile ahead, as nothing else here would hide the wait.
      facts = Sieve<Width>::facts_of(job_, upper_row(lesser(rows + gridDim.x, row_tiles() - 1)));
      for (u32 tile = 0; tile < tiles(); ++tile) {
        float scores[Width / 2];
        Sieve<Width>::start(scores, job_, tile);
        add_products(scores, tile);
        sieve.add(scores, job_, tile);
      }
      sieve.finish(job_, upper_row(rows));
    }
  }

 private:
  static constexpr u32 point_step_bytes = point_tile_rows * step_row_bytes;
  static constexpr u32 centroid_step_bytes = Width * step_row_bytes;

  __device__ u32 steps() const { return job_.points.steps; }
  __device__ u32 held_steps() const { return lesser(steps(), slot_steps); }
  __device__ u32 tiles() const { return job_.centroids.padded_k / Width; }
  __device__ u32 row_tiles() const { return static_cast<u32>(ceil_div(job_.n, point_tile_rows)); }
  __device__ bool points_stay() const { return steps() <= ring_slots * slot_steps; }

  __device__ void add_products(float (&scores)[Width / 2], u32 tile) {
    const bool first_use = tile == 0 || !points_stay();
    const bool last_use = tile + 1 == tiles() || !points_stay();
    // A shuffle tells the compiler that the warp agrees, so the address stays in a uniform
    // register.
    const u32 own_rows = __shfl_sync(gpu::whole_warp, threadIdx.x / 128, 0) * 64 * step_row_bytes;
    u32 turn = point_turn_;
    for (u32 step = 0; step < steps(); step += slot_steps, ++turn, ++centroid_turn_) {
      if (first_use) points_.acquire(turn);
      centroids_.acquire(centroid_turn_);
      const u32 a = points_.slot(turn) + own_rows;
      const u32 b = centroids_.slot(centroid_turn_);
      switch (steps() - step) {
        case 1:
          gpu::multiply<1>(scores, a, point_step_bytes, b, centroid_step_bytes);
          break;
        case 2:
          gpu::multiply<2>(scores, a, point_step_bytes, b, centroid_step_bytes);
          break;
        case 3:
          gpu::multiply<3>(scores, a, point_step_bytes, b, centroid_step_bytes);
          break;
        default:
          gpu::multiply<slot_steps>(scores, a, point_step_bytes, b, centroid_step_bytes);
      }
      if (gpu::lane_index() == 0) {
        centroids_.release(centroid_turn_);
        if (last_use) points_.release(turn);
      }
    }
    if (last_use) point_turn_ = turn;
  }

  const FilterJob& job_;
  gpu::Ring<ring_slots> points_;
  gpu::Ring<ring_slots> centroids_;
  u32 point_turn_ = 0;
  u32 centroid_turn_ = 0;
};

#endif

template <u32 Width>
__global__ void __launch_bounds__(hopper_threads, 1) filter_hopper([[maybe_unused]] FilterJob job) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(128) u8 slots[];
  __shared__ u64 barriers[4 * ring_slots];
  HopperFilter<Width> filter(job, gpu::shared_address(barriers), gpu::shared_address(slots));
  if (threadIdx.x == 0) filter.set_up();
  __syncthreads();
  // The feeding warpgroup gives its registers to the scorers.
  if (threadIdx.x >= hopper_scorers) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 32;");
    if (threadIdx.x == hopper_scorers) filter.feed();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 112;");
    filter.score();
  }
#endif
}

}  // namespace assay::kmeans
