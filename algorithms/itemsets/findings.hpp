// Where a miner's families go: into the tally, the verifier's evidence and the listing.
#pragma once

#include "algorithms/itemsets/lister.hpp"
#include "algorithms/itemsets/recorder.hpp"

namespace assay::itemsets {

/// What the threads of one run share.
struct Run {
  const Input& input;
  Progress& progress;
  Evidence* evidence;  ///< Null in timed repeats.
  int output;          ///< Where to list the sets, or -1.
  const Ranks& ranks;  ///< Each has all the baskets, and searches below its own tails of the root.
  std::mutex turn{};

  [[nodiscard]] bool listing() const { return output >= 0; }
  [[nodiscard]] Turn own_tails() const {
    return {static_cast<u32>(ranks.index), static_cast<u32>(ranks.count)};
  }
  /// Of the empty set.
  [[nodiscard]] Stem stem() const {
    return {.windows = evidence != nullptr ? (1U << max_windows) - 1 : 0};
  }

  void add_evidence(const Evidence& more) const {
    for (size_t window = 0; window < max_windows; ++window) {
      WindowSupports& sums = (*evidence)[window];
      std::ranges::transform(sums, more[window], sums.begin(), std::plus());
    }
  }

  void check_limit(const Tally& tally) const {
    if (tally.count <= input.most_sets && (tally.support_sum >> 64) == 0) return;
    const std::string reason =
        input.most_sets == Problem().most_sets
            ? "the count of the itemsets, or the sum of their supports, passes 2^64"
            : "there are more than " + std::to_string(input.most_sets) +
                  " itemsets, which is the limit for --output";
    throw Error(Exit::limit,
                reason + "; raise the support, or use --max-length or --kind closed or maximal");
  }
};

/// One for each thread.
class Findings {
 public:
  explicit Findings(Run& run)
      : recorder{run.input, run.input.facts, run.input.windows.data(),
                 reinterpret_cast<u32*>(run.evidence)},
        listing_(run.listing()),
        lister_(run.input, run.output, run.turn) {}

  Recorder recorder;
  Tally tally;

  /// `path` has `stem.path_size()` entries.
  void add(const Stem& stem, const u32* path, u32 support) {
    recorder.add(tally, stem, StoredPath{path, stem.path_size()}, support);
    if (listing_) lister_.list({path, stem.path_size()}, support);
  }

  Tally finish() {
    lister_.flush();
    return tally;
  }

 private:
  bool listing_;
  Lister lister_;
};

}  // namespace assay::itemsets
