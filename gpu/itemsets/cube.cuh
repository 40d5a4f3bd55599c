// Counts cubes in shared memory; see algorithms/itemsets/cube.hpp.
#pragma once

#include "gpu/itemsets/batch.cuh"

namespace assay::itemsets {

/// For a whole block.
struct Cube {
  static constexpr u32 low_bits = least_cube;

  /// For a subset of some tails.
  struct Subset {
    u64 product;
    u32 windows;
  };
  struct Memory {
    u32 cells[1U << most_cube];
    Subset low[1U << low_bits];
    Subset high[1U << (most_cube - low_bits)];
  };

  const Search& search;
  const Node& node;
  Memory& memory;

  __device__ void merge_baskets(u32 first_word) const {
    for_each(1U << node.cube, [&](u32 cell) { memory.cells[cell] = 0; });
    for_each(lesser(u32{merge_words}, node.pitch - first_word), [&](u32 word) {
      u32 bits[most_cube];
      u32 rest = 0;
#pragma unroll
      for (u32 j = 0; j < most_cube; ++j) {
        bits[j] = j < node.cube ? node.bitmap(j)[first_word + word] : 0;
        rest |= bits[j];
      }
      for (; rest != 0; rest &= rest - 1) {
        const u32 basket = rest & (0 - rest);
        u32 cell = 0;
#pragma unroll
        for (u32 j = 0; j < most_cube; ++j) cell |= (bits[j] & basket) != 0 ? 1U << j : 0;
        atomicAdd(&memory.cells[cell], 1);
      }
    });
  }

  /// Adds this block's cells to the node's. The last block to do so takes them all, and gets true.
  __device__ bool pool(u32* merged) const {
    for_each(1U << node.cube, [&](u32 cell) {
      if (memory.cells[cell] != 0) atomicAdd(node.cells() + cell, memory.cells[cell]);
    });
    __threadfence();
    __syncthreads();
    const bool last = threadIdx.x == 0 && atomicAdd(merged, 1) + 1 == node.merge_count();
    if (__syncthreads_or(last ? 1 : 0) == 0) return false;
    __threadfence();
    for_each(1U << node.cube,
             [&](u32 cell) { memory.cells[cell] = gpu::latest(node.cells() + cell); });
    return true;
  }

  /// This thread's part of the tally.
  [[nodiscard]] __device__ Tally count() const {
    describe(memory.low, 0, low_bits);
    describe(memory.high, low_bits, node.cube);
    for (u32 bit = 1; bit < 1U << node.cube; bit *= 2) {
      for_each(1U << (node.cube - 1), [&](u32 i) {
        const u32 cell = i + (i & (0 - bit));
        memory.cells[cell] += memory.cells[cell + bit];
      });
    }
    u32 count = 0;
    u64 sum = 0;
    u64 hash = 0;
    for_each(1U << node.cube, [&](u32 cell) {
      const u32 support = memory.cells[cell];
      if (cell == 0 || support < search.min_count) return;
      const Subset low = memory.low[cell % (1U << low_bits)];
      const Subset high = memory.high[cell >> low_bits];
      ++count;
      sum += support;
      hash += low.product * high.product * support;
      if (const u32 windows = low.windows & high.windows; windows != 0) {
        const CellPath<Column> path{node.path(), node.stem.path_size(), node.columns(), cell};
        search.witness(windows, path, support);
      }
    });
    return Tally{count, sum, hash}.times(node.stem);
  }

 private:
  /// Shares 0 to `count` - 1 among the threads, and waits for them all.
  template <class Body>
  __device__ static void for_each(u32 count, Body body) {
    for (u32 i = threadIdx.x; i < count; i += block_threads) body(i);
    __syncthreads();
  }

  __device__ void describe(Subset* subsets, u32 begin, u32 end) const {
    for_each(1U << (end - begin), [&](u32 bits) {
      Stem stem{.windows = node.stem.windows};
      for (u32 j = begin; j < end; ++j) {
        const Item facts = search.facts[node.columns()[j].item];
        if (((bits >> (j - begin)) & 1) != 0) stem.add(0, facts);
      }
      subsets[bits] = {stem.product, stem.windows};
    });
  }
};

static __global__ void __launch_bounds__(block_threads)
    count_cubes(const __grid_constant__ Search search, Batch batch) {
  __shared__ Cube::Memory memory;
  Tally tally;
  for (size_t i = blockIdx.x; i < batch.sizes.of[merges]; i += gridDim.x) {
    const Work work = batch.work[merges][i];
    const Node node = batch.nodes[work.node];
    const Cube cube{search, node, memory};
    cube.merge_baskets(work.index * merge_words);
    if (node.merge_count() == 1 || cube.pool(&batch.nodes[work.node].merged)) {
      tally = tally + cube.count();
    }
  }
  search.bank(tally);
}

}  // namespace assay::itemsets
