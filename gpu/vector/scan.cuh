// An inclusive scan that reads and writes each element once.
//
// A block holds its tile in registers, and posts the tile's sum before it scans. Its offset is the
// total of the earlier groups of tiles plus the sums before it in its own group. So only one value
// in each group waits on a chain, and no order of additions depends on timing. Each block also
// starts a later tile on its way to the cache, so memory stays busy while blocks wait.
#pragma once

#include <cub/warp/warp_scan.cuh>

#include "gpu/buffer.cuh"
#include "gpu/vector/pack.cuh"

namespace assay::vectors {

inline constexpr u32 scan_warps = 8;
inline constexpr u32 scan_threads = scan_warps * gpu::warp_size;
/// Packs for each thread.
inline constexpr u32 scan_rows = 8;
inline constexpr u32 scan_tile = scan_threads * scan_rows;
/// A group's posts are the total before it, and then its tiles' sums: one for each thread.
inline constexpr u32 scan_group = scan_threads - 1;

/// A block's sum of a value that the first lane of each warp has, and its sum over earlier warps.
struct WarpTotals {
  double all = 0;
  double before = 0;

  __device__ WarpTotals(double own, double (&shared)[scan_warps]) {
    if (gpu::lane_index() == 0) shared[gpu::warp_in_block()] = own;
    __syncthreads();
#pragma unroll
    for (u32 warp = 0; warp < scan_warps; ++warp) {
      if (warp == gpu::warp_in_block()) before = all;
      all += shared[warp];
    }
  }
};

/// Scans a warp's rows in place.
template <class T>
__device__ void scan_rows_of(Pack<T> (&rows)[scan_rows]) {
  typename cub::WarpScan<T>::TempStorage unused;  // A whole warp scans by shuffles.
  T carry = 0;
#pragma unroll
  for (Pack<T>& row : rows) {
    for (u32 j = 1; j < Pack<T>::size; ++j) row.at[j] += row.at[j - 1];
    T before = 0;
    T total = 0;
    cub::WarpScan<T>(unused).ExclusiveSum(row.at[Pack<T>::size - 1], before, total);
    for (T& value : row.at) value += before + carry;
    carry += total;
  }
}

/// `posts` starts as all pending. Blocks start in order, so none waits for one that cannot run.
template <class T>
__global__ void __launch_bounds__(scan_threads, 4)
    scan_tiles(Operands<T> v, volatile double* posts, size_t tiles_ahead) {
  __shared__ double shared[2][scan_warps];
  const size_t end = Pack<T>::count(v.n);
  const size_t first = (size_t{blockIdx.x} * scan_tile) +
                       (gpu::warp_in_block() * gpu::warp_size * scan_rows) + gpu::lane_index();
  Pack<T> rows[scan_rows];
  T sum = 0;
#pragma unroll
  for (u32 i = 0; i < scan_rows; ++i)
    rows[i] = Pack<T>::load(v.x, first + (i * gpu::warp_size), end);
  for (u32 i = 4 * threadIdx.x; i < scan_tile; i += 4 * scan_threads) {
    const size_t ahead = ((blockIdx.x + tiles_ahead) * scan_tile) + i;
    if (ahead < end) gpu::prefetch(v.x + (ahead * Pack<T>::size));
  }
#pragma unroll
  for (const Pack<T>& row : rows) sum += row.sum();
  const WarpTotals tile(gpu::sum_lanes<gpu::warp_size>(sum), shared[0]);

  const u32 place = blockIdx.x % scan_group;
  posts += size_t{blockIdx.x / scan_group} * scan_threads;
  if (threadIdx.x == 0) posts[1 + place] = tile.all;
  scan_rows_of(rows);

  const bool waits = threadIdx.x <= place && (threadIdx.x > 0 || blockIdx.x >= scan_group);
  double posted = waits ? posts[threadIdx.x] : 0;
  while (is_pending(posted)) {
    __nanosleep(100);
    posted = posts[threadIdx.x];
  }
  const WarpTotals earlier(gpu::sum_lanes<gpu::warp_size>(posted), shared[1]);
  if (threadIdx.x == 0 && place + 1 == scan_group) posts[scan_threads] = earlier.all + tile.all;

  const auto base = static_cast<T>(v.before + earlier.all + tile.before);
#pragma unroll
  for (u32 i = 0; i < scan_rows; ++i) {
    for (T& value : rows[i].at) value += base;
    rows[i].store(v.out, first + (i * gpu::warp_size), end);
  }
}

template <class T>
class Scanner {
 public:
  /// What is fetched further ahead than a sixth of the cache is pushed out before it is used.
  Scanner(const Problem& problem, const Cell& cell)
      : tiles_(gpu::blocks_for(Pack<T>::count(problem.n), scan_tile)),
        tiles_ahead_(cell.platform().cache_bytes / 6 / (scan_tile * sizeof(Pack<T>))),
        posts_(((tiles_ / scan_group) + size_t{1}) * scan_threads) {}

  void scan(Operands<T> v) const {
    if (tiles_ > 1) posts_.fill_bytes(0xff);
    if (tiles_ > 0) scan_tiles<<<tiles_, scan_threads>>>(v, posts_.data(), tiles_ahead_);
  }

 private:
  unsigned tiles_;
  size_t tiles_ahead_;
  gpu::Buffer<double> posts_;
};

}  // namespace assay::vectors
