// When to count every subset of a node's commonest tails at once, as a cube.
//
// Baskets that are equal in k columns merge into one of 2^k cells. Summing over supersets then
// gives each subset's support in a few operations, however many baskets there were. It pays when a
// fair share of the subsets is frequent, and only their tally is wanted.
#pragma once

#include "algorithms/itemsets/tally.hpp"

namespace assay::itemsets {

inline constexpr u32 least_cube = 6;

/// Whether three independent tails like this one would be frequent together.
ASSAY_SHARED bool is_dense(const Query& query, u32 tail_support, u32 node_support) {
  const float share = static_cast<float>(tail_support) / static_cast<float>(node_support);
  return share * share * static_cast<float>(tail_support) >= static_cast<float>(query.min_count);
}

/// How many of a node's `tails` go in a cube, up to `most`; 0 for none. At least half are `dense`.
ASSAY_SHARED u32 cube_tails(const Query& query, const Stem& stem, u32 support, u32 tails, u32 dense,
                            u32 most) {
  if (query.kind != Kind::all || u64{stem.path_size()} + most > query.max_length) return 0;
  const u32 fitting = greater(static_cast<u32>(bit_length(support)) + 2, 9U);  // Cells for baskets.
  const u32 k = lesser(lesser(tails, 2 * dense), lesser(fitting, most));
  return k >= least_cube ? k : 0;
}

/// The path of a cube's cell.
template <class Column>
struct CellPath {
  const u32* entries;  ///< The node's own.
  u32 size;
  const Column* columns;
  u32 cell;

  template <class Visit>
  ASSAY_SHARED void operator()(Visit visit) const {
    for (u32 i = 0; i < size; ++i) visit(entries[i]);
    for (u32 j = 0; (cell >> j) != 0; ++j) {
      if (((cell >> j) & 1) != 0) visit(columns[j].item);
    }
  }
};

}  // namespace assay::itemsets
