// A new node's bitmaps, from its parent's.
//
// A node with few of its parent's baskets gets only their bits, so the work below it shrinks with
// its support. The order of the baskets does not matter, so each warp claims the next free bits.
#pragma once

#include <cub/warp/warp_scan.cuh>

#include "gpu/itemsets/batch.cuh"

namespace assay::itemsets {

struct Slice {
  const Node& parent;
  const Node& child;
  const u32* mask;  ///< The bitmap of the tail that made the child.
  u32 first_word;

  [[nodiscard]] __device__ static uint4 load(const u32* words) {
    return __ldg(reinterpret_cast<const uint4*>(words));
  }

  __device__ void copy_masked() const {
    const u32 loads = lesser(u32{slice_words}, parent.pitch - first_word) / 4;
    for (u32 i = lane_index(); i < child.width * loads; i += warp_size) {
      const u32 j = i / loads;
      const u32 word = first_word + (i % loads * 4);
      const uint4 a = load(mask + word);
      const uint4 b = load(parent.bitmap(child.columns()[j].source) + word);
      *reinterpret_cast<uint4*>(child.bitmap(j) + word) = {a.x & b.x, a.y & b.y, a.z & b.z,
                                                           a.w & b.w};
    }
  }

  /// `baskets` is shared memory for one slice's bits.
  __device__ void pack(u32* filled, u16* baskets) const {
    const u32 count = list_baskets(baskets);
    u32 start = 0;
    if (lane_index() == 0 && count > 0) start = atomicAdd(filled, count);
    start = __shfl_sync(whole_warp, start, 0);
    for (u32 first = 0; first < child.width && count > 0; first += warp_size) {
      const u32 columns = lesser(u32{warp_size}, child.width - first);
      const u32 source = lane_index() < columns ? child.columns()[first + lane_index()].source : 0;
      for (u32 word = start / 32; word <= (start + count - 1) / 32; ++word) {
        const u32 place = (word * 32) + lane_index() - start;  // It wraps before the start.
        const u32 bits = gather(place < count ? baskets[place] : no_item, source, columns);
        if (bits != 0) atomicOr(child.bitmap(first + lane_index()) + word, bits);
      }
    }
    __syncwarp();
  }

 private:
  __device__ u32 list_baskets(u16* baskets) const {
    const u32 word = first_word + (4 * lane_index());
    const uint4 own = word < parent.pitch ? load(mask + word) : uint4{};
    const u32 parts[4] = {own.x, own.y, own.z, own.w};
    u32 place = 0;
    u32 count = 0;
    cub::WarpScan<u32>::TempStorage unused;  // A whole warp scans by shuffles.
    cub::WarpScan<u32>(unused).ExclusiveSum(
        bit_count(own.x) + bit_count(own.y) + bit_count(own.z) + bit_count(own.w), place, count);
#pragma unroll
    for (u32 part = 0; part < 4; ++part) {
      for (u32 rest = parts[part]; rest != 0; rest &= rest - 1) {
        const auto bit = static_cast<u32>(__ffs(static_cast<int>(rest)) - 1);
        baskets[place++] = static_cast<u16>((lane_index() * 128) + (part * 32) + bit);
      }
    }
    __syncwarp();
    return count;
  }

  /// Each lane names a basket, and each of the first `columns` a source. Those get a word of the
  /// baskets' bits in their source.
  [[nodiscard]] __device__ u32 gather(u32 basket, u32 source, u32 columns) const {
    constexpr u32 in_flight = 4;
    const u32 word = first_word + (basket == no_item ? 0 : basket / 32);
    const u32 bit = basket == no_item ? 0 : 1U << (basket % 32);
    u32 own = 0;
    for (u32 first = 0; first < columns; first += in_flight) {
      u32 loaded[in_flight];
#pragma unroll
      for (u32 i = 0; i < in_flight; ++i) {
        const u32 from = __shfl_sync(whole_warp, source, static_cast<int>(first + i));
        loaded[i] = first + i < columns ? __ldg(parent.bitmap(from) + word) : 0;
      }
#pragma unroll
      for (u32 i = 0; i < in_flight; ++i) {
        const u32 bits = gpu::lanes_where((loaded[i] & bit) != 0);
        if (lane_index() == first + i) own = bits;
      }
    }
    return own;
  }
};

static __global__ void __launch_bounds__(block_threads)
    project_bitmaps(Batch batch, Batch children) {
  __shared__ u16 baskets[block_warps][slice_words * 32];
  for_each_warp(0, children.sizes.of[slices], [&](size_t i) {
    // Siblings read the same columns, so a lone parent's slice goes to them all while it is cached.
    const size_t siblings = children.sizes.of[nodes];
    const Work work = batch.sizes.of[nodes] == 1
                          ? Work{static_cast<u32>(i % siblings), static_cast<u32>(i / siblings)}
                          : children.work[slices][i];
    const Node child = children.nodes[work.node];
    const Work task = batch.work[tasks][child.task];
    const Node parent = batch.nodes[task.node];
    const Slice slice{parent, child, parent.bitmap(parent.first + task.index),
                      work.index * slice_words};
    if (child.pitch == parent.pitch) {
      slice.copy_masked();
    } else {
      slice.pack(&children.nodes[work.node].filled, baskets[gpu::warp_in_block()]);
    }
  });
}

}  // namespace assay::itemsets
