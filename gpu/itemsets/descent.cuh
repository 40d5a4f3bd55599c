// The search below a batch: breadth first within the memory that a level may take, and depth first
// from one such share to the next.
#pragma once

#include <cub/device/device_scan.cuh>
#include <vector>

#include "algorithms/itemsets/findings.hpp"
#include "algorithms/team.hpp"
#include "datasets/base/parallel.hpp"
#include "gpu/itemsets/arena.cuh"
#include "gpu/itemsets/cube.cuh"
#include "gpu/itemsets/extension.cuh"
#include "gpu/itemsets/pair_counts.cuh"
#include "gpu/itemsets/projection.cuh"

namespace assay::itemsets {

/// The run of tasks whose children come next.
struct Cut {
  size_t end;
  Sizes sizes;
  Tally tally;  ///< Of the whole search so far.
};

/// Takes at least one task from `begin` on, and as many as fit in `budget` bytes.
static __global__ void find_cut(const Sizes* starts, size_t begin, size_t count, size_t budget,
                                const Tally* tallies, u32 blocks, Cut* cut) {
  Tally own;
  for (u32 i = threadIdx.x; i < blocks; i += block_threads) own = own + tallies[i];
  const Tally tally = cub::BlockReduce<Tally, block_threads>().Reduce(own, cuda::std::plus());
  if (threadIdx.x != 0) return;
  size_t low = lesser(begin + 1, count);
  for (size_t high = count, tried = count; low < high; tried = (low + high + 1) / 2) {
    if (Batch::bytes_for(starts[tried] - starts[begin]) <= budget) {
      low = tried;
    } else {
      high = tried - 1;
    }
  }
  *cut = {low, starts[low] - starts[begin], tally};
}

class Descent {
 public:
  /// Takes what it keeps from `arena`. `threads` write a listing.
  Descent(Run& run, const Item* facts, u32 blocks, int threads, Arena& arena)
      : run_(&run),
        blocks_(blocks),
        search_{{run.input, facts, arena.copy_of(run.input.windows.data(), max_windows),
                 reinterpret_cast<u32*>(arena.zeros<Evidence>(1))},
                run.listing(),
                arena.zeros<Tally>(blocks)},
        cut_(arena.take<Cut>(1)),
        no_tasks_(arena.zeros<Sizes>(1)),
        listers_(static_cast<size_t>(threads), Lister(run.input, run.output, run.turn)) {}

  /// A level leaves most of what there is to the levels below it.
  static size_t budget(const Arena& arena) { return arena.left() / 5; }

  static Batch make_batch(const Sizes& sizes, Arena& arena) {
    Batch batch{sizes,
                {},
                arena.take<Node>(sizes.of[nodes]),
                arena.zeros<u32>(sizes.of[words]),
                arena.take<u32>(sizes.of[records])};
    for (int list = 0; list < work_lists; ++list)
      batch.work[list] = arena.take<Work>(sizes.of[list]);
    return batch;
  }

  /// Starts `kernel` with enough blocks for `items`, if there are any.
  template <class... Parameters, class... Arguments>
  void launch(void (*kernel)(Parameters...), size_t items, size_t per_block,
              const Arguments&... arguments) const {
    if (items == 0) return;
    kernel<<<gpu::blocks_for(items, per_block, blocks_), block_threads>>>(arguments...);
  }

  /// Everything below nodes that have their bitmaps.
  // NOLINTNEXTLINE(misc-no-recursion): each level has fewer baskets and fewer columns
  void search(const Batch& batch, const Arena& arena) {
    launch(count_cubes, batch.sizes.of[merges], 1, search_, batch);
    launch(count_pairs, batch.sizes.of[tiles], block_warps, batch, search_.kind);
    extend(batch, arena, [&](const Sizes*, Range, const Batch& children) {
      launch(project_bitmaps, children.sizes.of[slices], block_warps, batch, children);
    });
  }

  /// Everything below nodes that have their pair counts. `project(starts, tasks, children)` fills
  /// the bitmaps of the children of those tasks. With `few_cuts`, as when each costs a pass over
  /// the bus, those take half of the memory.
  template <class Project>
  // NOLINTNEXTLINE(misc-no-recursion)
  void extend(const Batch& batch, Arena arena, Project project, bool few_cuts = false) {
    const size_t count = batch.sizes.of[tasks];
    if (count == 0) return;
    auto* starts = arena.take<Sizes>(count + 1);
    launch(plan_tasks, count, block_warps, search_, batch, starts + 1);
    scan(starts, count, arena);
    for (size_t begin = 0; begin < count;) {
      const Cut cut = next_cut(starts, begin, count, few_cuts ? arena.left() / 2 : budget(arena));
      const Range range{std::exchange(begin, cut.end), cut.end};
      if (cut.sizes.of[nodes] + cut.sizes.of[records] == 0) continue;
      Arena rest = arena;
      const Batch children = make_batch(cut.sizes, rest);
      launch(spawn_nodes, range.end - range.begin, block_warps, search_, batch, starts, range.begin,
             range.end, children);
      project(starts, range, children);
      if (search_.listing) list(children);
      search(children, rest);
    }
  }

  /// The tally, with the evidence added to the run's.
  Tally finish() {
    for (Lister& lister : listers_) lister.flush();
    if (run_->evidence != nullptr) {
      Evidence own;
      gpu::copy(&own, reinterpret_cast<const Evidence*>(search_.evidence), 1);
      run_->add_evidence(own);
    }
    return next_cut(no_tasks_, 0, 0, 0).tally;
  }

 private:
  /// From sizes in places 1 to `count`, to starts in places 0 to `count`.
  static void scan(Sizes* starts, size_t count, Arena arena) {
    gpu::check(cudaMemsetAsync(starts, 0, sizeof(Sizes)));
    size_t bytes = 0;
    const auto run = [&](void* scratch) {
      gpu::check(cub::DeviceScan::InclusiveScan(scratch, bytes, starts + 1, cuda::std::plus(),
                                                static_cast<u32>(count)));
    };
    run(nullptr);
    run(arena.take<char>(bytes));
  }

  Cut next_cut(const Sizes* starts, size_t begin, size_t count, size_t budget) {
    launch(find_cut, 1, 1, starts, begin, count, budget, search_.tallies, blocks_, cut_);
    Cut cut{};
    gpu::copy(&cut, cut_, 1);
    run_->check_limit(cut.tally);
    ++run_->progress.done;
    return cut;
  }

  /// Each thread steps through all the records, and writes its own stretch of them.
  void list(const Batch& batch) {
    records_.resize(batch.sizes.of[records]);
    gpu::copy(records_.data(), batch.records, records_.size());
    in_parallel(listers_.size(), [&](size_t part) {
      const Range own = share(records_.size(), part, listers_.size());
      for (size_t at = 0; at < own.end; at += 2 + records_[at + 1]) {
        if (at >= own.begin)
          listers_[part].list({&records_[at + 2], records_[at + 1]}, records_[at]);
      }
    });
  }

  Run* run_;
  u32 blocks_;
  Search search_;
  Cut* cut_;
  Sizes* no_tasks_;
  std::vector<Lister> listers_;
  std::vector<u32> records_;
};

}  // namespace assay::itemsets
