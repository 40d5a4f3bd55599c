#pragma once

#include "datasets/base/portable.hpp"

namespace assay::gpu {

inline constexpr u32 warp_size = 32;
inline constexpr u32 whole_warp = 0xffffffff;

__device__ inline u32 lane_index() { return threadIdx.x % warp_size; }
__device__ inline u32 warp_in_block() { return threadIdx.x / warp_size; }
/// Consecutive warps are in different blocks, so a little work still spreads over the card.
__device__ inline size_t warp_in_grid() {
  return (size_t{warp_in_block()} * gridDim.x) + blockIdx.x;
}
__device__ inline size_t warps_in_grid() { return size_t{blockDim.x / warp_size} * gridDim.x; }

/// A bit for each lane of the warp that is `chosen`.
__device__ inline u32 lanes_where(bool chosen) { return __ballot_sync(whole_warp, chosen ? 1 : 0); }

/// Starts `address` on its way to the second-level cache.
__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// What another block may have written during this kernel.
template <class T>
__device__ T latest(const T* address) {
  return *static_cast<const volatile T*>(address);
}

/// Enough blocks of `per_block` for `items`, and at most `most`.
inline unsigned blocks_for(size_t items, size_t per_block, size_t most = 0x7fffffff) {
  return static_cast<unsigned>(lesser(ceil_div(items, per_block), most));
}

/// Folds `value` by halves over each aligned group of `Width` lanes; every lane gets the result.
template <u32 Width, class T, class Fold>
__device__ T fold_lanes(T value, Fold fold, u32 lanes = whole_warp) {
#pragma unroll
  for (int distance = Width / 2; distance > 0; distance /= 2) {
    value = fold(value, __shfl_xor_sync(lanes, value, distance));
  }
  return value;
}

template <u32 Width, class T>
__device__ T sum_lanes(T value, u32 lanes = whole_warp) {
  return fold_lanes<Width>(value, [](T a, T b) { return a + b; }, lanes);
}

/// The most rows that a warp looks through at once.
inline constexpr u32 window_rows = 256;

/// The grid's warps look through rows 0 to `n` - 1, a window each at a time. For each window,
/// `body(first, count)` runs on the whole warp, with the offsets from `first` of the `count` rows
/// that are `chosen` in `list`: `window_rows` bytes of shared memory for this warp alone.
template <class Chosen, class Body>
__device__ void for_each_window(size_t n, u8* list, Chosen chosen, Body body) {
  const auto window = lesser<size_t>(round_up(ceil_div(n, 4 * warps_in_grid()), 8), window_rows);
  for (size_t first = warp_in_grid() * window; first < n; first += warps_in_grid() * window) {
    const auto rows = static_cast<u32>(lesser(window, n - first));
    bool picked[window_rows / warp_size];
#pragma unroll
    for (u32 part = 0; part < window_rows / warp_size; ++part) {
      const u32 offset = (part * warp_size) + lane_index();
      const bool wanted = chosen(first + lesser(offset, rows - 1));  // No branch, so loads overlap.
      picked[part] = wanted && offset < rows;
    }
    u32 count = 0;
#pragma unroll
    for (u32 part = 0; part < window_rows / warp_size; ++part) {
      const u32 votes = __ballot_sync(whole_warp, picked[part]);
      const u32 place = count + __popc(votes & ((1U << lane_index()) - 1));
      if (picked[part]) list[place] = static_cast<u8>((part * warp_size) + lane_index());
      count += __popc(votes);
    }
    __syncwarp();
    if (count > 0) body(first, count);
    __syncwarp();
  }
}

}  // namespace assay::gpu
