// The supports of all pairs of a node's columns, as a product of bit matrices.
//
// One instruction of the tensor cores ANDs and counts 16 x 8 pairs over 256 baskets. The order of
// the baskets does not matter, so each lane loads 16 bytes that lie together, straight into its
// fragments, and nothing passes through shared memory.
#pragma once

#include "gpu/itemsets/batch.cuh"

namespace assay::itemsets {

/// Lane 4g + t holds part t of columns g and g + 8 of one side in `upper` and `lower`, and of
/// column g of the other in `across`. Its sums are for those two, by columns 2t and 2t + 1.
__device__ inline void add_products(u32 (&sums)[4], uint2 upper, uint2 lower, uint2 across) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k256.row.col.s32.b1.b1.s32.and.popc "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
      : "r"(upper.x), "r"(lower.x), "r"(upper.y), "r"(lower.y), "r"(across.x), "r"(across.y));
#else
  const auto from = [](uint2 words, u32 lane) {
    return __shfl_sync(whole_warp, bits_as<u64>(words), static_cast<int>(lane));
  };
  for (u32 part = 0; part < 4; ++part) {
    const u32 row = (lane_index() & ~3U) + part;
    const u32 column = (lane_index() % 4 * 8) + part;
    const u64 rows[2] = {from(upper, row), from(lower, row)};
    const u64 columns[2] = {from(across, column), from(across, column + 4)};
    for (u32 i = 0; i < 4; ++i) sums[i] += bit_count(rows[i / 2] & columns[i % 2]);
  }
#endif
}

class Tile {
 public:
  __device__ Tile(const Node& node, u32 index, Kind kind)
      : node_(&node),
        row_(node.first + (index / node.tiles_across() % node.tiles_down() * tile_columns)),
        row_end_(lesser(row_ + tile_columns, node.tails)),
        column_(index % node.tiles_across() * tile_columns),
        column_end_(kind == Kind::all ? row_end_ - 1 : node.width),
        word_(index / node.tiles_across() / node.tiles_down() * tile_words) {}

  __device__ void count() const {
    if (column_ >= column_end_) return;
    u32 sums[2][4][4] = {};
    const u32 word_end = lesser(word_ + tile_words, node_->pitch);
    for (u32 word = word_; word < word_end; word += 16) {
      uint4 rows[4];
      uint4 columns[4];
      load(rows, row_, row_end_, word, word_end);
      load(columns, column_, column_end_, word, word_end);
      for_each_block([&](u32 m, u32 n) {
        const uint4 a = rows[2 * m];
        const uint4 b = rows[(2 * m) + 1];
        add_products(sums[m][n], {a.x, a.y}, {b.x, b.y}, {columns[n].x, columns[n].y});
        add_products(sums[m][n], {a.z, a.w}, {b.z, b.w}, {columns[n].z, columns[n].w});
      });
    }
    for_each_block([&](u32 m, u32 n) {
#pragma unroll
      for (u32 i = 0; i < 4; ++i) {  // Columns past the end are zeros, and so are their sums.
        const u32 row = row_ + (16 * m) + (i / 2 * 8) + (lane_index() / 4);
        const u32 column = column_ + (8 * n) + (lane_index() % 4 * 2) + (i % 2);
        if (sums[m][n][i] != 0) atomicAdd(node_->counts(row) + column, sums[m][n][i]);
      }
    });
  }

 private:
  __device__ void load(uint4 (&parts)[4], u32 first, u32 end, u32 word, u32 word_end) const {
    word += lane_index() % 4 * 4;
#pragma unroll
    for (u32 i = 0; i < 4; ++i) {
      const u32 column = first + (8 * i) + (lane_index() / 4);
      parts[i] = column < end && word < word_end
                     ? __ldg(reinterpret_cast<const uint4*>(node_->bitmap(column) + word))
                     : uint4{};
    }
  }

  /// The blocks of 16 x 8 pairs that are not empty.
  template <class Body>
  __device__ void for_each_block(Body body) const {
#pragma unroll
    for (u32 block = 0; block < 8; ++block) {
      const u32 m = block / 4;
      const u32 n = block % 4;
      if (row_ + (16 * m) < row_end_ && column_ + (8 * n) < column_end_) body(m, n);
    }
  }

  const Node* node_;
  u32 row_;
  u32 row_end_;
  u32 column_;
  u32 column_end_;
  u32 word_;
};

static __global__ void __launch_bounds__(block_threads) count_pairs(Batch batch, Kind kind) {
  for_each_warp(0, batch.sizes.of[tiles], [&](size_t i) {
    const Work work = batch.work[tiles][i];
    const Node node = batch.nodes[work.node];
    Tile(node, work.index, kind).count();
  });
}

}  // namespace assay::itemsets
