// The nodes that the card works on together, and the lists of work that they make.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "algorithms/itemsets/cube.hpp"
#include "algorithms/itemsets/recorder.hpp"
#include "gpu/warp.cuh"

namespace assay::itemsets {

using gpu::lane_index, gpu::warp_size, gpu::whole_warp;

inline constexpr u32 block_threads = 128;
inline constexpr u32 block_warps = block_threads / warp_size;

/// A warp counts the pairs among this many columns by this many, over `tile_words` of them.
inline constexpr u32 tile_columns = 32;
inline constexpr u32 tile_words = 2048;
/// A warp projects this many of a parent's words.
inline constexpr u32 slice_words = 4 * warp_size;
/// A block merges this many words into a cube.
inline constexpr u32 merge_words = 4096;
inline constexpr u32 most_cube = 13;

/// The words of a bitmap of `baskets`, in whole 16-byte loads.
ASSAY_SHARED u32 pitch_for(u32 baskets) { return static_cast<u32>(4 * ceil_div(baskets, 128)); }

struct Column {
  u32 item;
  u32 support;
  u32 source;  ///< Its column in the parent.
};

/// What a batch is made of. The first four are lists of `Work`.
enum Part : u8 { tasks, tiles, slices, merges, nodes, words, records, part_count };
inline constexpr int work_lists = nodes;

/// How much of each part; after a scan, where it starts.
struct Sizes {
  u64 of[part_count] = {};

  ASSAY_SHARED friend Sizes operator+(Sizes a, const Sizes& b) {
    for (int part = 0; part < part_count; ++part) a.of[part] += b.of[part];
    return a;
  }
  ASSAY_SHARED friend Sizes operator-(Sizes a, const Sizes& b) {
    for (int part = 0; part < part_count; ++part) a.of[part] -= b.of[part];
    return a;
  }
};

/// A family of sets, and its baskets cut down to the items that are frequent among them.
///
/// The first columns are the tails, which the search may add; below a tail it may add only earlier
/// ones. The others are there to show that a set is not closed or not maximal.
struct Node {
  Stem stem;
  u32* memory = nullptr;  ///< Zeroed, and laid out by the functions below.
  u32 pitch = 0;          ///< Words in each column's bitmap.
  u32 width = 0;
  u32 cube = 0;   ///< Tails that are counted as a cube.
  u32 first = 0;  ///< Tails from here to `tails` - 1 are tasks.
  u32 tails = 0;
  u32 task = 0;    ///< The one in the parent's batch that made this node.
  u32 filled = 0;  ///< Bits that projection has written.
  u32 merged = 0;  ///< Blocks that have added to `cells`.

  [[nodiscard]] ASSAY_SHARED u32* bitmap(size_t column) const { return memory + (column * pitch); }
  /// The support of `tail` with each column.
  [[nodiscard]] ASSAY_SHARED u32* counts(u32 tail) const { return memory + counts_at(tail); }
  [[nodiscard]] ASSAY_SHARED u32* cells() const { return counts(tails); }
  [[nodiscard]] ASSAY_SHARED Column* columns() const {
    return reinterpret_cast<Column*>(memory + columns_at());
  }
  [[nodiscard]] ASSAY_SHARED u32* path() const { return reinterpret_cast<u32*>(columns() + width); }

  [[nodiscard]] ASSAY_SHARED u32 tiles_across() const {
    return (width + tile_columns - 1) / tile_columns;
  }
  [[nodiscard]] ASSAY_SHARED u32 tiles_down() const {
    return (tails - first + tile_columns - 1) / tile_columns;
  }
  [[nodiscard]] ASSAY_SHARED u32 merge_count() const {
    return cube > 0 ? (pitch + merge_words - 1) / merge_words : 0;
  }

  [[nodiscard]] ASSAY_SHARED Sizes sizes(u32 parent_pitch) const {
    return {{tails - first, ceil_div(pitch, tile_words) * tiles_across() * tiles_down(),
             ceil_div(parent_pitch, slice_words), merge_count(), 1,
             round_up(columns_at() + (size_t{3} * width) + stem.path_size(), 4), 0}};
  }

 private:
  [[nodiscard]] ASSAY_SHARED size_t counts_at(u32 tail) const {
    return (size_t{pitch} + (tail - first)) * width;
  }
  [[nodiscard]] ASSAY_SHARED size_t columns_at() const {
    return counts_at(tails) + (merge_count() > 1 ? size_t{1} << cube : 0);
  }
};

/// A node's task, tile, slice or merge.
struct Work {
  u32 node;
  u32 index;
};

struct Batch {
  Sizes sizes;
  Work* work[work_lists];
  Node* nodes;
  u32* words;
  u32* records;  ///< For a listing: each family's support, the size of its path, and the path.
  Turn turn{};   ///< At the root, the tails that are this rank's.

  /// With the sizes that its own tasks will need.
  ASSAY_SHARED static size_t bytes_for(const Sizes& sizes) {
    size_t bytes = (sizes.of[Part::tasks] * sizeof(Sizes)) +
                   (sizes.of[Part::nodes] * sizeof(Node)) +
                   ((sizes.of[Part::words] + sizes.of[Part::records]) * sizeof(u32));
    for (int list = 0; list < work_lists; ++list) bytes += sizes.of[list] * sizeof(Work);
    return bytes;
  }

  /// Lists the work of a node that starts `at`, on a whole warp.
  __device__ void enlist(const Sizes& at, const Sizes& own) const {
#pragma unroll
    for (int list = 0; list < work_lists; ++list) {
      for (u32 i = lane_index(); i < own.of[list]; i += warp_size) {
        work[list][at.of[list] + i] = {static_cast<u32>(at.of[Part::nodes]), i};
      }
    }
  }
};

/// What every kernel of one run needs.
struct Search : Recorder {
  bool listing;
  Tally* tallies;  ///< One for each block.

  /// On every thread of a block.
  __device__ void bank(const Tally& own) const {
    const Tally sum = cub::BlockReduce<Tally, block_threads>().Reduce(own, cuda::std::plus());
    if (threadIdx.x == 0) tallies[blockIdx.x] = tallies[blockIdx.x] + sum;
  }
};

/// Gives each warp of the grid its share of `begin` to `end` - 1. A block's warps get neighbours,
/// which read the same memory.
template <class Body>
__device__ void for_each_warp(size_t begin, size_t end, Body body) {
  const size_t first = (size_t{blockIdx.x} * block_warps) + gpu::warp_in_block();
  for (size_t i = begin + first; i < end; i += gpu::warps_in_grid()) body(i);
}

}  // namespace assay::itemsets
