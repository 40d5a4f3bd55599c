// Frequent itemsets, tuned: the search tree is walked in batches of many thousands of nodes. Tensor
// cores count all pairs of a node's columns at once, and candidates are made, pruned and tallied on
// the card. The host sees only the size of each batch.
#include <numeric>

#include "algorithms/itemsets/mining.hpp"
#include "gpu/device.cuh"
#include "gpu/itemsets/basket_source.cuh"
#include "gpu/itemsets/descent.cuh"
#include "gpu/stager.cuh"

namespace assay {
namespace itemsets {
namespace {

constexpr size_t block_groups = block_threads / basket_lanes;

/// The search below the root of one run.
class RootSearch {
 public:
  RootSearch(Run& run, const Root& root, BasketSource& source, const u32* column_of,
             Descent& descent)
      : run_(&run), root_(&root), source_(&source), column_of_(column_of), descent_(&descent) {
    node_.stem = root.stem;
    node_.tails = node_.width = static_cast<u32>(root.items.size());
    for (u32 j = 0; j < node_.width; ++j) columns_.push_back({root.items[j], root.supports[j], j});
  }

  void search(const Arena& arena) {
    // The bytes that each way reads; scattered ones count several times over.
    const auto n = static_cast<double>(run_->input.n);
    const auto volume = static_cast<double>(root_->volume);
    const double as_bitmaps = n * node_.width * node_.width / 256;
    const double as_lists = 8 * volume * ((4 * volume / n) + 64);
    Node dense = node_;
    dense.pitch = pitch_for(run_->input.n);
    // The ranks must agree, as bitmaps bring a cube, which is the first one's to count.
    if (!run_->ranks.any(as_bitmaps >= as_lists ||
                         Batch::bytes_for(dense.sizes(0)) >= arena.left() / 2)) {
      from_bitmaps(dense, arena);
    } else {
      from_lists(arena);
    }
  }

 private:
  /// A batch of `node` alone, which gets its memory.
  Batch place(Node& node, Arena& arena) const {
    Batch batch = Descent::make_batch(node.sizes(0), arena);
    batch.turn = run_->own_tails();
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
    if (run_->ranks.index > 0) node.cube = 0;
    const Batch batch = place(node, arena);
    source_->pass(column_of_, [&](const RawBaskets& baskets) {
      descent_->launch(fill_bitmaps, baskets.n, block_groups, baskets, node);
    });
    descent_->search(batch, arena);
  }

  void from_lists(Arena arena) const {
    std::vector<u32> firsts(node_.width + size_t{1});
    std::inclusive_scan(root_->supports.begin(), root_->supports.end(), firsts.begin() + 1);
    Holders holders{nullptr, nullptr};
    if (!source_->streams() && root_->volume * sizeof(Holder) < arena.left() / 2) {
      holders = {arena.take<Holder>(root_->volume), arena.copy_of(firsts.data(), firsts.size())};
      source_->pass(column_of_, [&](const RawBaskets& baskets) {
        descent_->launch(list_holders, baskets.n, block_groups, baskets, holders.all,
                         arena.copy_of(firsts.data(), firsts.size()));
      });
    }

    const auto step = greater<size_t>(Descent::budget(arena) / sizeof(u32) / node_.width, 1);
    for (size_t first = 0; first < node_.width; first += step) {
      Arena rest = arena;
      Node node = node_;
      node.first = static_cast<u32>(first);
      node.tails = static_cast<u32>(lesser<size_t>(first + step, node.width));
      const Batch batch = place(node, rest);
      const auto on_holders = [&](auto kernel, const auto&... arguments) {
        source_->pass(column_of_, [&](const RawBaskets& baskets) {
          const size_t groups =
              holders.all != nullptr ? firsts[node.tails] - firsts[first] : baskets.n;
          descent_->launch(kernel, groups, block_groups, baskets, holders, node, arguments...);
        });
      };
      on_holders(count_holders, batch.turn, run_->input.kind);
      const auto project = [&](const Sizes* starts, Range range, const Batch& children) {
        gpu::check(cudaMemsetAsync(node.counts(static_cast<u32>(first + range.begin)), 0,
                                   (range.end - range.begin) * node.width * sizeof(u32)));
        descent_->launch(mark_places, children.sizes.of[nodes], block_warps, node, children);
        if (children.sizes.of[nodes] > 0)
          on_holders(project_holders, starts, range.begin, range.end, children);
      };
      descent_->extend(batch, rest, project, source_->streams());
    }
  }

  Run* run_;
  const Root* root_;
  BasketSource* source_;
  const u32* column_of_;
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
        facts_(input.items),
        stager_(job, input.entry_count() * sizeof(u32)),
        source_(input, stager_),
        memory_(arena_bytes()) {
    gpu::wait();
  }

  void upload() {
    source_.upload();
    stager_.upload(facts_, input_.facts);
  }

  Tally mine(Run& run) {
    Arena arena(memory_);
    const auto blocks = static_cast<u32>(16 * device_.multiprocessors());
    Descent descent(run, facts_.data(), blocks, run.listing() ? threads_ : 0, arena);
    const Root root(run, item_supports(descent, arena).data());
    Findings findings(run);
    if (root.report(run, findings)) {
      const u32* column_of = arena.copy_of(root.column_of.data(), input_.items);
      RootSearch(run, root, source_, column_of, descent).search(arena);
    }
    streamed_bytes_ = source_.take_count();
    return findings.finish() + descent.finish();
  }

  [[nodiscard]] Platform platform() const {
    Platform platform = device_.platform(stager_.threads());
    platform.streamed_bytes = streamed_bytes_;
    return platform;
  }

 private:
  /// More memory makes batches larger, which stops mattering at about a gigabyte.
  [[nodiscard]] size_t arena_bytes() const {
    const size_t data = (input_.entry_count() * sizeof(u32)) + facts_.bytes();
    return lesser(gpu::memory_left() / 8 * 7, (size_t{4} << 30) + (6 * data));
  }

  [[nodiscard]] std::vector<u32> item_supports(const Descent& descent, Arena arena) {
    std::vector<u32> supports(input_.items);
    u32* counts = arena.zeros<u32>(supports.size());
    source_.pass(nullptr, [&](const RawBaskets& baskets) {
      descent.launch(count_items, baskets.entry_count, 64 * block_threads, baskets.entries,
                     size_t{baskets.entry_count}, counts);
    });
    gpu::copy(supports.data(), counts, supports.size());
    return supports;
  }

  Input input_;
  int threads_;
  gpu::Device device_;
  gpu::Buffer<Item> facts_;
  gpu::Stager stager_;
  BasketSource source_;
  gpu::Buffer<char> memory_;
  size_t streamed_bytes_ = 0;
};

}  // namespace
}  // namespace itemsets

std::unique_ptr<Cell> make_cell(const Job& job) {
  return std::make_unique<itemsets::Mining<itemsets::Tuned>>(job);
}

}  // namespace assay
