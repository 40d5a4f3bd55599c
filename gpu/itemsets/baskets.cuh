// Kernels on the raw baskets: item supports, and the root as bitmaps or as lists of holders.
//
// With many rare items the root's bitmaps would be nearly all zeros. Each item then gets a list of
// the baskets that hold it, and pairs are counted from those, for a few tails at a time.
#pragma once

#include "gpu/itemsets/batch.cuh"

namespace assay::itemsets {

/// Threads that read one basket together.
inline constexpr u32 basket_lanes = 8;

/// A run of the baskets, which it numbers from 0.
struct RawBaskets {
  const u32* starts;
  const u32* entries;
  const u32* column_of;
  u32 n;
  u32 entry_count;
  u32 first = 0;        ///< The baskets before it.
  u32 first_entry = 0;  ///< What `starts` has for the start of `entries`.

  /// On `Lanes` threads.
  template <u32 Lanes = basket_lanes, class Visit>
  __device__ void for_each_column(size_t basket, Visit visit) const {
    const u32 end = starts[basket + 1] - first_entry;
    for (u32 at = starts[basket] - first_entry + (threadIdx.x % Lanes); at < end; at += Lanes) {
      if (const u32 column = column_of[entries[at]]; column != no_item) visit(column);
    }
  }
};

struct Holder {
  u32 column;
  u32 basket;
};

struct Holders {
  Holder* all;        ///< By column; null if there is no room for them.
  const u32* firsts;  ///< Of each column, and one past the last.
};

/// Gives each group of `Lanes` threads its share of `begin` to `end` - 1.
template <u32 Lanes, class Body>
__device__ void for_each_group(size_t begin, size_t end, Body body) {
  const size_t groups = size_t{gridDim.x} * (block_threads / Lanes);
  const size_t first = ((size_t{blockIdx.x} * block_threads) + threadIdx.x) / Lanes;
  for (size_t i = begin + first; i < end; i += groups) body(i);
}

/// Visits, on `basket_lanes` threads, each holder of columns `begin` to `end` - 1 and its place in
/// the list. With no list, it looks through all the baskets.
template <class Visit>
__device__ void for_each_holder(const RawBaskets& baskets, const Holders& holders, size_t begin,
                                size_t end, Visit visit) {
  if (holders.all != nullptr) {
    for_each_group<basket_lanes>(holders.firsts[begin], holders.firsts[end],
                                 [&](size_t i) { visit(holders.all[i], i); });
    return;
  }
  for_each_group<basket_lanes>(0, baskets.n, [&](size_t i) {
    baskets.for_each_column<1>(i, [&](u32 column) {
      if (column >= begin && column < end) visit(Holder{column, static_cast<u32>(i)}, 0);
    });
  });
}

/// Takes the next bit of a node's bitmaps, for `basket_lanes` threads.
__device__ inline u32 claim_bit(Node& node) {
  const u32 member = threadIdx.x % basket_lanes;
  const u32 group = ((1U << basket_lanes) - 1) << (lane_index() - member);
  return __shfl_sync(group, member == 0 ? atomicAdd(&node.filled, 1) : 0, 0, basket_lanes);
}

/// Items are numbered as they first appear, so the common ones tend to be among those that a block
/// counts in shared memory.
static __global__ void count_items(const u32* entries, size_t size, u32* supports) {
  constexpr u32 cached = 2048;
  __shared__ u32 own[cached];
  for (u32 item = threadIdx.x; item < cached; item += block_threads) own[item] = 0;
  __syncthreads();
  const auto add = [&](u32 item) {
    if (item < cached) {
      atomicAdd(&own[item], 1);
    } else {
      atomicAdd(&supports[item], 1);
    }
  };
  for_each_group<1>(0, size / 4, [&](size_t i) {
    const uint4 items = reinterpret_cast<const uint4*>(entries)[i];
    add(items.x), add(items.y), add(items.z), add(items.w);
  });
  for_each_group<1>(size / 4 * 4, size, [&](size_t i) { add(entries[i]); });
  __syncthreads();
  for (u32 item = threadIdx.x; item < cached; item += block_threads) {
    if (own[item] != 0) atomicAdd(&supports[item], own[item]);
  }
}

static __global__ void enlist_root(Batch batch) { batch.enlist({}, batch.sizes); }

static __global__ void fill_bitmaps(RawBaskets baskets, Node root) {
  for_each_group<basket_lanes>(0, baskets.n, [&](size_t i) {
    const size_t bit = baskets.first + i;
    baskets.for_each_column(
        i, [&](u32 column) { atomicOr(root.bitmap(column) + (bit / 32), 1U << (bit % 32)); });
  });
}

/// `cursors` starts as a copy of the holders' `firsts`.
static __global__ void list_holders(RawBaskets baskets, Holder* holders, u32* cursors) {
  for_each_group<basket_lanes>(0, baskets.n, [&](size_t i) {
    baskets.for_each_column(i, [&](u32 column) {
      holders[atomicAdd(&cursors[column], 1)] = {column, static_cast<u32>(i)};
    });
  });
}

static __global__ void count_holders(RawBaskets baskets, Holders holders, Node root, Turn turn,
                                     Kind kind) {
  for_each_holder(baskets, holders, root.first, root.tails, [&](Holder holder, size_t) {
    if (!turn.takes(holder.column)) return;
    baskets.for_each_column(holder.basket, [&](u32 column) {
      if (kind == Kind::all ? column < holder.column : column != holder.column) {
        atomicAdd(root.counts(holder.column) + column, 1);
      }
    });
  });
}

/// The counts of the tasks that made `children` are spent and zeroed. This puts there, for each
/// column that a child has, 1 + its place in that child.
static __global__ void mark_places(Node root, Batch children) {
  for_each_warp(0, children.sizes.of[nodes], [&](size_t i) {
    const Node& child = children.nodes[i];
    for (u32 j = lane_index(); j < child.width; j += warp_size) {
      root.counts(root.first + child.task)[child.columns()[j].source] = j + 1;
    }
  });
}

/// For tasks `begin` to `end` - 1. A basket's bit is its place among the tail's holders.
static __global__ void project_holders(RawBaskets baskets, Holders holders, Node root,
                                       const Sizes* starts, size_t begin, size_t end,
                                       Batch children) {
  for_each_holder(
      baskets, holders, root.first + begin, root.first + end, [&](Holder holder, size_t i) {
        const u32 task = holder.column - root.first;
        if (starts[task + 1].of[nodes] == starts[task].of[nodes]) return;
        Node& child = children.nodes[starts[task].of[nodes] - starts[begin].of[nodes]];
        const size_t bit =
            holders.all != nullptr ? i - holders.firsts[holder.column] : claim_bit(child);
        baskets.for_each_column(holder.basket, [&](u32 column) {
          const u32 place = root.counts(holder.column)[column];
          if (place != 0) atomicOr(child.bitmap(place - 1) + (bit / 32), 1U << (bit % 32));
        });
      });
}

}  // namespace assay::itemsets
