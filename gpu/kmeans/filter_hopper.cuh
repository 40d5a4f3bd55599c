// The filter for Hopper. One block stays on each multiprocessor: a thread feeds shared memory by
// bulk copies, and four warpgroups each score 64 rows with `wgmma`. While some
// sift their scores the others keep the tensor cores busy. A tile of points that fits its ring is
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

/// A slot of centroids has room for their half norms too.
inline size_t hopper_shared_bytes(u32 width, u32 steps) {
  const u32 held = lesser(steps, slot_steps);
  return size_t{ring_slots} * ((held * point_tile_rows) + ((held + 1) * width)) * step_row_bytes;
}

#ifdef __CUDA_ARCH_FEAT_SM90_ALL

/// `Held` is the steps in a tile's first slot.
template <u32 Width, u32 Held>
class HopperFilter {
 public:
  __device__ HopperFilter(const FilterJob& job, u32 barriers, u32 slots)
      : job_(job),
        points_(barriers, slots, Held * point_bytes),
        centroids_(barriers + (ring_slots * 16), slots + (ring_slots * Held * point_bytes),
                   (Held + 1) * centroid_bytes) {}

  __device__ void set_up() const {
    points_.set_up(hopper_scorers / gpu::warp_size);
    centroids_.set_up(hopper_scorers / gpu::warp_size);
  }

  __device__ void feed() {
    for (u32 rows = blockIdx.x; rows < row_tiles(); rows += gridDim.x) {
      for (u32 tile = 0; tile < tiles(); ++tile) {
        for (u32 step = 0; step < steps(); step += slot_steps) {
          const u32 count = lesser(steps() - step, slot_steps);
          if (tile == 0 || !points_stay()) {
            points_.fill(point_turn_++, job_.points.step(rows, step), count * point_bytes);
          }
          const u32 skip = step == 0 ? 0 : 1;  // Only the first slot gets the half norms.
          centroids_.fill(centroid_turn_++, job_.centroids.matrix.step(tile, step + skip),
                          (count + 1 - skip) * centroid_bytes, skip * centroid_bytes);
        }
      }
    }
    // Scorers start one tile past the end: under a condition, the compiler would serialise them.
    points_.fill(point_turn_, job_.points.step(0, 0), point_bytes);
    centroids_.fill(centroid_turn_, job_.centroids.matrix.step(0, 0), centroid_bytes);
  }

  /// `weights` is the address of 64 rows of the half norms' weights.
  __device__ void score(u32 weights) {
    const u32 group = __shfl_sync(gpu::whole_warp, threadIdx.x / 128, 0);
    const u32 stride = gridDim.x * point_tile_rows;

    const CopyError centroid_error = job_.copied.state->error;
    u32 row =
        (blockIdx.x * point_tile_rows) + (gpu::warp_in_block() * 16) + Sieve<Width>::own_row();
    PointFacts facts = job_.facts[row];
    own_rows_ = group * 64 * step_row_bytes;
    weights_ = weights;
    start_slot<Held, true>(0);
    for (u32 rows = blockIdx.x; rows < row_tiles(); rows += gridDim.x, row += stride) {
      Sieve<Width> sieve(facts, centroid_error);
      // Asked for a tile ahead, as nothing else here would hide the wait.
      if (rows + gridDim.x < row_tiles()) facts = job_.facts[row + stride];
      u32 tile = 0;
      do {  // NOLINT(*-do-while): there is always a tile
        const float largest_norm = __ldg(job_.copied.tile_norms + tile);
        complete(tile);
        sieve.sift(scores_, job_, largest_norm);
        // The next products run during the bookkeeping.
        start_slot<Held, true>(tile + 1 < tiles() ? tile + 1 : 0);
        sieve.list(tile);
      } while (++tile < tiles());
      sieve.finish(job_, row);
    }
    gpu::await_products(scores_);
  }

 private:
  static constexpr u32 point_bytes = point_tile_rows * step_row_bytes;  ///< In a step.
  static constexpr u32 centroid_bytes = Width * step_row_bytes;

  __device__ u32 steps() const { return Held < slot_steps ? Held : job_.points.steps; }
  __device__ u32 tiles() const { return Width < widest_tile ? 1 : job_.centroids.padded_k / Width; }
  __device__ u32 row_tiles() const { return (job_.n + point_tile_rows - 1) / point_tile_rows; }
  __device__ bool points_stay() const { return steps() <= ring_slots * slot_steps; }

  template <u32 Steps, bool First>
  __device__ void start_slot(u32 tile) {
    if (tile == 0 || !points_stay()) points_.acquire(point_turn_);
    centroids_.acquire(centroid_turn_);
    const u64 a = gpu::matrix_at(points_.slot(point_turn_) + own_rows_);
    const u64 b = gpu::matrix_at(centroids_.slot(centroid_turn_));
    gpu::begin_products();
    if constexpr (First) gpu::enqueue_product<0>(scores_, gpu::matrix_at(weights_), b);
#pragma unroll
    for (u32 step = 0; step < Steps; ++step) {
      gpu::enqueue_product<1>(scores_, gpu::advanced(a, step * point_bytes),
                              gpu::advanced(b, (step + 1) * centroid_bytes));
    }
    gpu::commit_products();
  }

  /// Waits for a tile's first slot, and multiplies its others.
  __device__ void complete(u32 tile) {
    const bool last_use = tile + 1 == tiles() || !points_stay();
    const u32 first_turn = point_turn_;
    const auto end_slot = [&] {
      gpu::await_products(scores_);
      if (gpu::lane_index() == 0) centroids_.release(centroid_turn_);
      if (gpu::lane_index() == 0 && last_use) points_.release(point_turn_);
      ++point_turn_;
      ++centroid_turn_;
    };
    end_slot();
    u32 left = steps() - Held;
    for (; left >= slot_steps; left -= slot_steps) start_slot<slot_steps, false>(tile), end_slot();
    if (left == 1) start_slot<1, false>(tile), end_slot();
    if (left == 2) start_slot<2, false>(tile), end_slot();
    if (left == 3) start_slot<3, false>(tile), end_slot();
    if (!last_use) point_turn_ = first_turn;
  }

  const FilterJob& job_;
  gpu::Ring<ring_slots> points_;
  gpu::Ring<ring_slots> centroids_;
  u32 point_turn_ = 0;
  u32 centroid_turn_ = 0;
  u32 own_rows_ = 0;  ///< This warpgroup's offset in a step of points.
  u32 weights_ = 0;
  float scores_[Width / 2]{};
};

#endif

template <u32 Width, u32 Held>
__global__ void __launch_bounds__(hopper_threads, 1) filter_hopper([[maybe_unused]] FilterJob job) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  extern __shared__ __align__(128) u8 slots[];
  __shared__ __align__(128) u32 weights[64 * step_words];
  __shared__ u64 barriers[4 * ring_slots];
  HopperFilter<Width, Held> filter(job, gpu::shared_address(barriers), gpu::shared_address(slots));
  if (threadIdx.x < 64 * step_words) {
    weights[threadIdx.x] = gpu::warp_in_block() % 2 == 0 ? weight_word(threadIdx.x % quad) : 0;
  }
  if (threadIdx.x == 0) filter.set_up();
  gpu::publish_shared_writes();
  __syncthreads();
  // The feeding warpgroup gives its registers to the scorers.
  if (threadIdx.x >= hopper_scorers) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 32;");
    if (threadIdx.x == hopper_scorers) filter.feed();
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 112;");
    filter.score(gpu::shared_address(weights));
  }
#endif
}

}  // namespace assay::kmeans
