// Exact sums for each cluster, kept up to date from the points that moved.
//
// A block adds into its own table in shared memory, where atomics are far cheaper, and folds that
// into the global one at the end. A table too large for that is cut into slices of columns; when
// even a narrow slice does not fit, there are enough clusters for global atomics not to collide.
#pragma once

#include "algorithms/kmeans/fixed_point.hpp"
#include "gpu/buffer.cuh"
#include "gpu/device.cuh"
#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

using Counter = unsigned long long;  // NOLINT(google-runtime-int): what atomicAdd takes

/// Sums for `columns` columns. A cluster's row is its sums, limb by limb, then its count.
struct SumTable {
  Counter* cells;
  u32 columns;
  u32 limbs;

  [[nodiscard]] __host__ __device__ u32 row_size() const { return (limbs * columns) + 1; }
};

template <bool InShared>
__device__ void add_to(Counter* cell, i64 term) {
  if constexpr (InShared) {
    // Shared memory has no 64-bit atomic add, only a loop that imitates one.
    auto* halves = reinterpret_cast<u32*>(cell);
    const auto low = static_cast<u32>(term);
    const u32 carry = atomicAdd(halves, low) > ~low ? 1 : 0;
    const u32 high = static_cast<u32>(term >> 32) + carry;
    if (high != 0) atomicAdd(halves + 1, high);
  } else {
    atomicAdd(cell, static_cast<Counter>(term));
  }
}

struct MoveJob {
  const u32* from;
  const u32* to;
  SumTable sums;
  Grid grid;
  u32 slice;       ///< Columns for each row of blocks.
  u32 lane_shift;  ///< 2 to this power of lanes share a point.
  u32 round;
  u32* last_move;
};

inline constexpr u32 move_threads = 1024;
/// Columns that a lane loads at once.
inline constexpr u32 lane_columns = 4;

/// A point on its way from one cluster's row of a table to another's.
template <bool InShared>
struct Mover {
  using Offset = std::conditional_t<InShared, u32, size_t>;
  static constexpr Offset nowhere = ~Offset{0};
  Offset from = nowhere;
  Offset to = 0;

  __device__ Mover(const MoveJob& job, const SumTable& table, size_t row)
      : to(Offset{__ldg(job.to + row)} * table.row_size()) {
    if (const u32 label = __ldg(job.from + row); label != no_label)
      from = Offset{label} * table.row_size();
  }

  __device__ void carry(Counter* cells, i64 term) const {
    add_to<InShared>(cells + to, term);
    if (from != nowhere) add_to<InShared>(cells + from, -term);
  }

  /// `cells` is the first value's in the lowest limb, and the other values' lie `stride` apart.
  __device__ void carry_values(double (&rest)[lane_columns], Counter* cells, u32 columns,
                               u32 stride, const Grid& grid) const {
    bool more = true;
#pragma unroll 1
    for (int limb = grid.limbs - 1; more && limb >= 0; --limb) {
      more = false;
#pragma unroll
      for (u32 b = 0; b < lane_columns; ++b) {
        const i64 digit = peel_digit(rest[b], rounder_for(grid, limb));
        if (digit != 0) carry(cells + ((limb * columns) + (b * stride)), digit);
        more |= rest[b] != 0;
      }
    }
  }
};

/// Moves the rows in a warp's `list`. `x` is the slice's first column of row `first`.
template <bool InShared, class T>
__device__ void move_listed(const MoveJob& job, const SumTable& table, const T* x, u32 dims,
                            size_t first, const u8* list, u32 count) {
  constexpr u32 batch = lane_columns;
  for (u32 at = gpu::lane_index(); at < count; at += gpu::warp_size) {
    gpu::prefetch(x + (list[at] * dims));
    if (blockIdx.y == 0)
      Mover<InShared>(job, table, first + list[at]).carry(table.cells + table.row_size() - 1, 1);
  }
  const u32 lanes = 1U << job.lane_shift;
  for (u32 at = gpu::lane_index() >> job.lane_shift; at < count;
       at += gpu::warp_size >> job.lane_shift) {
    const Mover<InShared> mover(job, table, first + list[at]);
    const T* own = x + (list[at] * dims);
#pragma unroll 1
    for (u32 j = gpu::lane_index() & (lanes - 1); j < table.columns; j += batch * lanes) {
      double rest[batch];
#pragma unroll
      for (u32 b = 0; b < batch; ++b) {
        rest[b] = j + (b * lanes) < table.columns ? __ldg(own + j + (b * lanes)) : 0;
      }
      mover.carry_values(rest, table.cells + j, table.columns, lanes, job.grid);
    }
  }
}

template <bool InShared, class T>
__global__ void __launch_bounds__(move_threads, 1) move_points(Data<T> data, MoveJob job) {
  extern __shared__ Counter own_cells[];
  __shared__ u8 lists[move_threads / gpu::warp_size][gpu::window_rows];
  const u32 first_column = blockIdx.y * job.slice;
  const SumTable table{InShared ? own_cells : job.sums.cells,
                       lesser(job.slice, data.dims - first_column), job.sums.limbs};
  const u32 own_size = data.k * table.row_size() * u32{InShared};
  for (u32 at = threadIdx.x; at < own_size; at += move_threads) own_cells[at] = 0;
  __syncthreads();

  u8* list = lists[gpu::warp_in_block()];
  bool any = false;
  const auto moved = [&](size_t row) { return __ldg(job.from + row) != __ldg(job.to + row); };
  gpu::for_each_window(data.n, list, moved, [&](size_t first, u32 count) {
    any = true;
    move_listed<InShared>(job, table, data.point(first) + first_column, data.dims, first, list,
                          count);
  });
  if (__syncthreads_or(any ? 1 : 0) == 0) return;

  if (threadIdx.x == 0) *job.last_move = job.round;
  for (u32 at = threadIdx.x; at < own_size; at += move_threads) {
    if (own_cells[at] == 0) continue;
    const u32 cell = at % table.row_size();
    // The count follows the last limb, and only the first slice has one.
    const u32 place = (cell / table.columns * data.dims) + first_column + (cell % table.columns);
    atomicAdd(job.sums.cells + (size_t{at / table.row_size()} * job.sums.row_size()) + place,
              own_cells[at]);
  }
}

/// A thread for each coordinate of each centroid.
template <class T>
__global__ void set_means(Data<T> data, SumTable sums, Grid grid) {
  const size_t at = (size_t{blockIdx.x} * blockDim.x) + threadIdx.x;
  if (at >= size_t{data.k} * data.dims) return;
  const auto* row = reinterpret_cast<const i64*>(sums.cells) + (at / data.dims * sums.row_size());
  const auto count = static_cast<u64>(row[sums.row_size() - 1]);
  if (count > 0) data.centroids[at] = mean_of(row + (at % data.dims), data.dims, grid, count);
}

template <class T>
class ClusterSums {
 public:
  ClusterSums(const Problem& problem, const gpu::Device& device, const Ranks& ranks)
      : problem_(problem),
        ranks_(&ranks),
        multiprocessors_(device.multiprocessors()),
        shared_bytes_(device.shared_bytes() - (move_threads / gpu::warp_size * gpu::window_rows)),
        last_move_(1) {
    gpu::check(cudaFuncSetAttribute(move_points<true, T>,
                                    cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(shared_bytes_)));
  }

  /// The bytes that `start` will take, unless the values span an unusual range.
  [[nodiscard]] size_t reserve() const {
    constexpr size_t limbs = 3;
    return (ranks_->count > 1 ? 2 : 1) * problem_.k * ((limbs * problem_.dims) + 1) *
           sizeof(Counter);
  }

  void start(const Grid& grid) {
    grid_ = grid;
    const size_t size = problem_.k * table().row_size();
    if (cells_.size() != size) {
      cells_ = gpu::Buffer<Counter>(size);
      exchanged_.resize(ranks_->count > 1 ? size : 0);
      if (!exchanged_.empty()) totals_ = gpu::Buffer<Counter>(size);
    }
    clear();
    last_move_.fill_bytes(0);
  }

  void clear() const { cells_.fill_bytes(0); }

  /// Enqueues: moves each point from its label in `from` to that in `to`.
  void move(const Data<T>& data, const u32* from, const u32* to, u32 round) {
    const u32 slice = slice_columns();
    const u32 columns = slice > 0 ? slice : data.dims;
    const auto lane_shift = static_cast<u32>(
        bit_length(lesser<size_t>(ceil_div(columns, lane_columns), gpu::warp_size) - 1));
    const MoveJob job{from, to, table(), grid_, columns, lane_shift, round, last_move_.data()};
    const unsigned slices = gpu::blocks_for(data.dims, columns);
    const dim3 blocks(gpu::blocks_for(data.n, 256, greater<size_t>(multiprocessors_ / slices, 1)),
                      slices);
    if (slice > 0) {
      const size_t bytes =
          problem_.k * SumTable{nullptr, slice, table().limbs}.row_size() * sizeof(Counter);
      move_points<true><<<blocks, move_threads, bytes>>>(data, job);
    } else {
      move_points<false><<<blocks, move_threads>>>(data, job);
    }
  }

  /// Alone, this only enqueues.
  void take_means(const Data<T>& data) {
    SumTable sums = table();
    if (!exchanged_.empty()) {
      cells_.read(reinterpret_cast<Counter*>(exchanged_.data()));
      ranks_->sum(exchanged_);
      totals_.write(reinterpret_cast<const Counter*>(exchanged_.data()));
      sums.cells = totals_.data();
    }
    constexpr u32 threads = 128;
    set_means<<<gpu::blocks_for(problem_.k * data.dims, threads), threads>>>(data, sums, grid_);
  }

  [[nodiscard]] u32 last_move() const {
    u32 round = 0;
    last_move_.read(&round);
    return round;
  }

 private:
  [[nodiscard]] SumTable table() const {
    return {cells_.data(), static_cast<u32>(problem_.dims), static_cast<u32>(grid_.limbs)};
  }

  /// The columns of a slice, in whole memory sectors; 0 if the table must stay global.
  [[nodiscard]] u32 slice_columns() const {
    constexpr size_t sector = 8;
    constexpr size_t most_slices = 16;
    const size_t row = shared_bytes_ / sizeof(Counter) / problem_.k;
    const size_t fit = row == 0 ? 0 : (row - 1) / static_cast<size_t>(grid_.limbs);
    if (fit >= problem_.dims) return static_cast<u32>(problem_.dims);
    if (fit < sector) return 0;
    const size_t slices = ceil_div(problem_.dims, fit - (fit % sector));
    return slices > most_slices
               ? 0
               : static_cast<u32>(round_up(ceil_div(problem_.dims, slices), sector));
  }

  Problem problem_;
  const Ranks* ranks_;
  size_t multiprocessors_;
  size_t shared_bytes_;
  Grid grid_;
  gpu::Buffer<Counter> cells_;
  std::vector<i64> exchanged_;  ///< With `totals_`, the sums of all ranks, if there are others.
  gpu::Buffer<Counter> totals_;
  gpu::Buffer<u32> last_move_;
};

}  // namespace assay::kmeans
