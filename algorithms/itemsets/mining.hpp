// The cell around a miner, written once for every backend and impl.
#pragma once

#include <concepts>

#include "algorithms/itemsets/findings.hpp"

namespace assay::itemsets {

template <class M>
concept Miner = requires(M miner, Run& run) {
  miner.upload();
  // Everything from the raw baskets on.
  { miner.mine(run) } -> std::same_as<Tally>;
  { miner.platform() } -> std::same_as<Platform>;
};

template <Miner M>
class Mining final : public Cell {
 public:
  explicit Mining(const Job& job)
      : input_(job.inputs),
        progress_(job.progress),
        output_(job.output),
        ranks_(job.ranks),
        miner_(input_, job) {}

  void upload() override { miner_.upload(); }

  void compute(Bytes evidence) override {
    std::ranges::fill(evidence, std::byte{0});
    Run run{input_, *progress_,
            evidence.empty() ? nullptr : reinterpret_cast<Evidence*>(evidence.data()), output_,
            *ranks_};
    const Tally tally = ranks_->total(miner_.mine(run));
    if (run.evidence != nullptr) {
      const std::vector<Evidence> parts = ranks_->each(*run.evidence);
      *run.evidence = {};
      for (const Evidence& part : parts) run.add_evidence(part);
    }
    run.check_limit(tally);
    answer_ = {static_cast<u64>(tally.count), static_cast<u64>(tally.support_sum), tally.hash};
  }

  void download(Bytes bytes) override { *reinterpret_cast<Answer*>(bytes.data()) = answer_; }
  [[nodiscard]] Platform platform() const override { return miner_.platform(); }

 private:
  Input input_;
  Progress* progress_;
  int output_;
  const Ranks* ranks_;
  M miner_;
  Answer answer_;
};

/// Where a tuned search starts: the empty set with its perfect extensions, and the other frequent
/// items, commonest first. An item's position among those is its column.
struct Root {
  Root(const Run& run, const u32* item_supports)
      : stem(run.stem()), column_of(run.input.items, no_item) {
    const Input& input = run.input;
    for (u32 item = 0; item < input.items; ++item) {
      if (item_supports[item] < input.min_count) continue;
      if (item_supports[item] == input.n) {
        path.push_back(stem.add_perfect(item, input.facts[item], input.kind));
      } else {
        items.push_back(item);
      }
    }
    std::ranges::stable_sort(items, std::greater(), [&](u32 item) { return item_supports[item]; });
    for (const u32 item : items) {
      column_of[item] = static_cast<u32>(supports.size());
      supports.push_back(item_supports[item]);
      volume += supports.back();
    }
  }

  /// Adds the root's own family, and returns whether anything lies below it.
  bool report(const Run& run, Findings& findings) const {
    const Input& input = run.input;
    if (run.ranks.index == 0 && stem.wanted(input, !items.empty()))
      findings.add(stem, path.data(), input.n);
    run.check_limit(findings.tally);
    return !items.empty() && stem.length < input.max_length;
  }

  Stem stem;
  std::vector<u32> path;
  std::vector<u32> items;
  std::vector<u32> supports;
  std::vector<u32> column_of;  ///< For each item; `no_item` for one with no column.
  size_t volume = 0;           ///< The sum of `supports`.
};

}  // namespace assay::itemsets
