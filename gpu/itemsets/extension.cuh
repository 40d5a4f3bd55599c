// A task: one warp adds one tail to a node, and reads from the pair counts what lies below.
#pragma once

#include "gpu/itemsets/batch.cuh"

namespace assay::itemsets {

/// The path of an extension, and of `leaf` after it unless that is `no_item`.
struct ExtensionPath {
  StoredPath above;
  const Column* columns;
  const u32* counts;
  u32 tail;
  u32 mark;  ///< For a perfect extension's entry.
  u32 leaf;

  template <class Visit>
  ASSAY_SHARED void operator()(Visit visit) const {
    above(visit);
    visit(columns[tail].item);
    for (u32 j = 0; j < tail; ++j) {
      if (counts[j] == columns[tail].support) visit(columns[j].item | mark);
    }
    if (leaf != no_item) visit(leaf);
  }
};

class Extension {
 public:
  __device__ Extension(const Search& search, const Batch& batch, size_t task)
      : search_(&search),
        parent_(batch.nodes[batch.work[tasks][task].node]),
        tail_(parent_.first + batch.work[tasks][task].index),
        end_(search.kind == Kind::all ? tail_ : parent_.width),
        columns_(parent_.columns()),
        counts_(parent_.counts(tail_)),
        support_(columns_[tail_].support),
        covered_(!batch.turn.takes(tail_)) {
    child_.stem = parent_.stem;
    child_.stem.add(columns_[tail_].item, search.facts[columns_[tail_].item]);
    child_.task = static_cast<u32>(task);
    u32 dense = 0;
    for (u32 first = 0; first < end_ && !covered_; first += warp_size) {
      const u32 j = first + lane_index();
      const u32 count = count_of(j);
      covered_ = votes(count == support_ && j > tail_) > 0;
      child_.width += votes(kept(count));
      child_.tails += votes(kept(count) && j < tail_);
      dense += votes(kept(count) && is_dense(search, count, support_));
      take_perfect(j, count == support_);
    }
    if (!search.listing) {
      child_.cube = cube_tails(search, child_.stem, support_, child_.tails, dense, most_cube);
    }
    child_.first = child_.cube;
    // Packing the baskets costs far more for each word than masking them does.
    const u32 packed = pitch_for(support_);
    child_.pitch = parent_.pitch == 0 || 4 * packed <= parent_.pitch ? packed : parent_.pitch;
  }

  /// Adds the family, and any below it that need no node.
  __device__ void report(Tally& tally) const {
    if (reported() && lane_index() == 0) search_->add(tally, child_.stem, path(), support_);
    for (u32 j = lane_index(); j < tail_ && grows() && !needs_node(); j += warp_size) {
      if (!kept(counts_[j])) continue;
      Stem stem = child_.stem;
      const u32 leaf = stem.add(columns_[j].item, search_->facts[columns_[j].item]);
      search_->add(tally, stem, path(leaf), counts_[j]);
    }
  }

  [[nodiscard]] __device__ Sizes sizes() const {
    Sizes own = needs_node() ? child_.sizes(parent_.pitch) : Sizes{};
    own.of[records] = search_->listing && reported() ? 2 + child_.stem.path_size() : 0;
    return own;
  }

  /// Writes all that `sizes` counts but the bitmaps.
  __device__ void spawn(const Batch& batch, const Sizes& at) const {
    const Sizes own = sizes();
    if (own.of[records] > 0) {
      u32* record = batch.records + at.of[records];
      if (lane_index() < 2)
        record[lane_index()] = lane_index() == 0 ? support_ : child_.stem.path_size();
      write_path(record + 2);
    }
    if (own.of[nodes] == 0) return;
    Node node = child_;
    node.memory = batch.words + at.of[words];
    if (lane_index() == 0) batch.nodes[at.of[nodes]] = node;
    batch.enlist(at, own);
    write_path(node.path());
    u32 written = 0;
    for (u32 first = 0; first < end_; first += warp_size) {
      const u32 j = first + lane_index();
      const u32 count = count_of(j);
      const u32 place = next_place(written, kept(count));
      if (!kept(count)) continue;
      const bool sorted = j < tail_ && tail_ <= most_sorted;
      node.columns()[sorted ? rank_of(j) : place] = {columns_[j].item, count, j};
    }
  }

 private:
  /// Sorting tails by support takes time quadratic in this.
  static constexpr u32 most_sorted = 256;

  __device__ static u32 votes(bool chosen) { return bit_count(gpu::lanes_where(chosen)); }

  /// Numbers the lanes that are `chosen` from `written` on, and moves that past them.
  __device__ static u32 next_place(u32& written, bool chosen) {
    const u32 lanes = gpu::lanes_where(chosen);
    const u32 place = written + bit_count(lanes & ((1U << lane_index()) - 1));
    written += bit_count(lanes);
    return place;
  }

  [[nodiscard]] __device__ u32 count_of(u32 j) const {
    return j < end_ && j != tail_ ? counts_[j] : 0;
  }
  [[nodiscard]] __device__ bool kept(u32 count) const {
    return count >= search_->min_count && count < support_;
  }
  [[nodiscard]] __device__ u32 mark() const {
    return search_->kind == Kind::all ? optional_bit : 0;
  }

  [[nodiscard]] __device__ bool reported() const {
    return !covered_ && child_.stem.wanted(*search_, child_.width > 0);
  }
  [[nodiscard]] __device__ bool grows() const {
    return !covered_ && child_.tails > 0 && child_.stem.length < search_->max_length;
  }
  [[nodiscard]] __device__ bool needs_node() const {
    return grows() && (search_->listing || !child_.stem.ends_in(*search_, child_.tails));
  }

  [[nodiscard]] __device__ ExtensionPath path(u32 leaf = no_item) const {
    return {{parent_.path(), parent_.stem.path_size()}, columns_, counts_, tail_, mark(), leaf};
  }

  __device__ void take_perfect(u32 j, bool perfect) {
    const Item own = perfect ? search_->facts[columns_[j].item] : Item{};
    for (u32 rest = gpu::lanes_where(perfect); rest != 0; rest &= rest - 1) {
      const int lane = __ffs(static_cast<int>(rest)) - 1;
      const Item facts{__shfl_sync(whole_warp, own.key, lane),
                       __shfl_sync(whole_warp, own.windows, lane)};
      child_.stem.add_perfect(0, facts, search_->kind);
    }
  }

  __device__ void write_path(u32* out) const {
    u32 written = parent_.stem.path_size();
    for (u32 i = lane_index(); i < written; i += warp_size) out[i] = parent_.path()[i];
    if (lane_index() == 0) out[written] = columns_[tail_].item;
    ++written;
    for (u32 first = 0; first < tail_ && written < child_.stem.path_size(); first += warp_size) {
      const u32 j = first + lane_index();
      const bool perfect = count_of(j) == support_;
      const u32 place = next_place(written, perfect);
      if (perfect) out[place] = columns_[j].item | mark();
    }
  }

  /// Rare tails go last: they are then taken with the most others, which are often perfect.
  [[nodiscard]] __device__ u32 rank_of(u32 j) const {
    const u32 own = counts_[j];
    u32 rank = 0;
    for (u32 other = 0; other < tail_; ++other) {
      const u32 count = counts_[other];
      rank += count < support_ && (count > own || (count == own && other < j)) ? 1 : 0;
    }
    return rank;
  }

  const Search* search_;
  Node parent_;
  u32 tail_;
  u32 end_;  ///< Of the columns that matter to it.
  const Column* columns_;
  const u32* counts_;
  u32 support_;
  bool covered_;  ///< No set here or below is closed, or they are another rank's.
  Node child_;
};

/// Tallies each task, and sizes what it leaves to do.
static __global__ void __launch_bounds__(block_threads)
    plan_tasks(const __grid_constant__ Search search, Batch batch, Sizes* sizes) {
  Tally tally;
  for_each_warp(0, batch.sizes.of[tasks], [&](size_t task) {
    const Extension extension(search, batch, task);
    extension.report(tally);
    if (lane_index() == 0) sizes[task] = extension.sizes();
  });
  search.bank(tally);
}

/// `starts` is the scan of those sizes.
static __global__ void __launch_bounds__(block_threads)
    spawn_nodes(const __grid_constant__ Search search, Batch batch, const Sizes* starts,
                size_t begin, size_t end, Batch children) {
  for_each_warp(begin, end, [&](size_t task) {
    const auto none = [&](Part part) { return starts[task + 1].of[part] == starts[task].of[part]; };
    if (none(nodes) && none(records)) return;
    Extension(search, batch, task).spawn(children, starts[task] - starts[begin]);
  });
}

}  // namespace assay::itemsets
