// Frequent itemsets, tuned: the search tree is walked in batches of many thousands of nodes. Tensor
// cores count all pairs of a node's columns at once, and candidates are made, pruned and tallied on
// the card. The host sees only the size of each batch.
#include <numeric>

#include "algorithms/itemsets/mining.hpp"
#include "gpu/device.cuh"
#include "gpu/itemsets/baskets.cuh"
#include "gpu/itemsets/descent.cuh"
#include "gpu/stager.cuh"

namespace assay {
namespace itemsets {
namespace {

/// The search below the root of one run.
class RootSearch {
 public:
  RootSearch(Run& run, const Root& root, RawBaskets baskets, Descent& descent)
      : run_(&run), root_(&root), baskets_(baskets), descent_(&descent) {
    node_.stem = root.stem;
    node_.tails = node_.width = static_cast<u32>(root.items.size());
    for (u32 j = 0; j < node_.width; ++j) columns_.push_back({root.items[j], root.supports[j], j});
  }

  void search(const Arena& arena) {
    // The bytes that each way reads; scattered ones count several times over.
    const auto n = static_cast<double>(baskets_.n);
    const auto volume = static_cast<double>(root_->volume);
    const double as_bitmaps = n * node_.width * node_.width / 256;
    const double as_lists = 8 * volume * ((4 * volume / n) + 64);
    Node dense = node_;
    dense.pitch = pitch_for(baskets_.n);
    if (as_bitmaps < as_lists && Batch::bytes_for(dense.sizes(0)) < arena.left() / 2) {
      from_bitmaps(dense, arena);
    } else {
      from_lists(arena);
    }
  }

 private:
  /// A batch of `node` alone, which gets its memory.
  Batch place(Node& node, Arena& arena) const {
    const Batch batch = Descent::make_batch(node.sizes(0), arena);
    node.memory = batch.words;
    gpu::copy(batch.nodes, &node, 1);
    gpu::copy(node.columns(), columns_.data(), columns_.size());
    gpu::copy(node.path(), root_->path.data(), root_->path.size());
    enlist_root<<<1, warp_size>>>(batch);
    return batch;
  }

  void from_bitmaps(Node node, Arena arena) const {
    const Input& input = run_->input;
    const auto dense = static_cast<u32>(std::ranges::count_if(
        root_->supports, [&](u32 support) { return is_dense(input, support, input.n); }));
    if (!run_->listing()) {
      node.first = node.cube = cube_tails(input, node.stem, input.n, node.tails, dense, most_cube);
    }
    const Batch batch = place(node, arena);
    descent_->launch(fill_bitmaps, input.n, block_threads / basket_lanes, baskets_, node);
    descent_->search(batch, arena);
  }

  void from_lists(Arena arena) const {
    constexpr size_t per_block = block_threads / basket_lanes;
    std::vector<u32> firsts(node_.width + size_t{1});
    std::inclusive_scan(root_->supports.begin(), root_->supports.end(), firsts.begin() + 1);
    const Holders holders{arena.take<Holder>(root_->volume),
                          arena.copy_of(firsts.data(), firsts.size())};
    descent_->launch(list_holders, baskets_.n, per_block, baskets_, holders.all,
                     arena.copy_of(firsts.data(), firsts.size()));

    const auto step = greater<size_t>(Descent::budget(arena) / sizeof(u32) / node_.width, 1);
    for (size_t first = 0; first < node_.width; first += step) {
      Arena rest = arena;
      Node node = node_;
      node.first = static_cast<u32>(first);
      node.tails = static_cast<u32>(lesser<size_t>(first + step, node.width));
      const Batch batch = place(node, rest);
      const size_t volume = firsts[node.tails] - firsts[first];
      descent_->launch(count_holders, volume, per_block, baskets_, holders, node, run_->input.kind);
      descent_->extend(batch, rest, [&](const Sizes* starts, Range range, const Batch& children) {
        gpu::check(cudaMemsetAsync(node.counts(static_cast<u32>(first + range.begin)), 0,
                                   (range.end - range.begin) * node.width * sizeof(u32)));
        descent_->launch(mark_places, children.sizes.of[nodes], block_warps, node, children);
        descent_->launch(project_holders, volume, per_block, baskets_, holders, node, starts,
                         range.begin, range.end, children);
      });
    }
  }

  Run* run_;
  const Root* root_;
  RawBaskets baskets_;
  Descent* descent_;
  Node node_;
  std::vector<Column> columns_;
};

class Tuned {
 public:
  Tuned(const Input& input, const Job& job)
      : input_(input),
        threads_(job.threads),
        device_(job),
        starts_(input.n + size_t{1}),
        entries_(input.entry_count()),
        facts_(input.items),
        stager_(job, entries_.bytes()),
        memory_(arena_bytes()) {
    gpu::wait();
  }

  void upload() {
    stager_.upload(starts_, input_.starts);
    stager_.upload(entries_, input_.entries);
    stager_.upload(facts_, input_.facts);
  }

  Tally mine(Run& run) {
    Arena arena(memory_);
    const auto blocks = static_cast<u32>(16 * device_.multiprocessors());
    Descent descent(run, facts_.data(), blocks, run.listing() ? threads_ : 0, arena);
    const Root root(run, item_supports(descent, arena).data());
    Findings findings(run);
    if (root.report(run, findings)) {
      const RawBaskets baskets{starts_.data(), entries_.data(),
                               arena.copy_of(root.column_of.data(), input_.items), input_.n};
      RootSearch(run, root, baskets, descent).search(arena);
    }
    return findings.finish() + descent.finish();
  }

  [[nodiscard]] Platform platform() const { return device_.platform(stager_.threads()); }

 private:
  /// More memory makes batches larger, which stops mattering at about a gigabyte.
  [[nodiscard]] size_t arena_bytes() const {
    size_t free = 0;
    size_t total = 0;
    gpu::check(cudaMemGetInfo(&free, &total));
    return lesser(free / 8 * 7, (size_t{4} << 30) + (6 * (entries_.bytes() + facts_.bytes())));
  }

  [[nodiscard]] std::vector<u32> item_supports(const Descent& descent, Arena arena) const {
    std::vector<u32> supports(input_.items);
    u32* counts = arena.zeros<u32>(supports.size());
    descent.launch(count_items, entries_.size(), 64 * block_threads, entries_.data(),
                   entries_.size(), counts);
    gpu::copy(supports.data(), counts, supports.size());
    return supports;
  }

  Input input_;
  int threads_;
  gpu::Device device_;
  gpu::Buffer<u32> starts_;
  gpu::Buffer<u32> entries_;
  gpu::Buffer<Item> facts_;
  gpu::Stager stager_;
  gpu::Buffer<char> memory_;
};

}  // namespace
}  // namespace itemsets

std::unique_ptr<Cell> make_cell(const Job& job) {
  return std::make_unique<itemsets::Mining<itemsets::Tuned>>(job);
}

}  // namespace assay
