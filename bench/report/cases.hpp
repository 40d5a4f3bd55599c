// What rows are called, and which of them may be compared.
#pragma once

#include <functional>
#include <span>

#include "bench/report/results.hpp"

namespace assay {

/// Its name in a suite, or else as in "kmeans blobs n=1M dims=16 k=64 iterations=20". It leaves out
/// the precision, hashes and usual values.
std::string workload_name(const Row& row);

/// "f32" or the like; empty where the work is on integers.
std::string precision_of(const Row& row);

/// As in "4 ranks" or "streamed"; empty for one process whose data stayed where it ran.
std::string layout_of(const Row& row);

/// Equal for rows that did the same work.
std::string work_key(const Row& row);

/// Equal for rows that were given the same task: the same work, backend, impl, layout and card.
std::string task_key(const Row& row);

/// Equal for rows that went about a task in the same way: the same unit, flags and threads.
std::string cell_key(const Row& row);

inline std::string case_key(const Row& row) { return task_key(row) + cell_key(row); }

/// The fields of `workload` in which two rows differ.
std::vector<std::string> unequal_work(const Row& a, const Row& b);

struct RowPair {
  const Row* first = nullptr;
  const Row* second = nullptr;  ///< One of the two may be null.
};

/// Pairs rows of equal `kind`: first those of equal `case_key`, then of equal work, and then the
/// nearest of the rest. The pairs are in the order of `firsts`, with unpaired `seconds` last.
std::vector<RowPair> pair_rows(std::span<const Row* const> firsts,
                               std::span<const Row* const> seconds,
                               const std::function<std::string(const Row&)>& kind);

/// One row's times over another's, or why there is no such ratio.
struct Speedup {
  std::optional<double> compute;
  std::optional<double> total;
  std::string obstacle;
};

/// Only verified rows of the same work have a ratio.
Speedup speedup(const Row& base, const Row& other);

/// A workload's tuned rows; either may be null. `gain` is the CPU's time over the GPU's.
struct Matchup {
  const Row* cpu = nullptr;
  const Row* gpu = nullptr;
  Speedup gain;
};

/// Of `rows` from one machine and commit, a tuned one for each work and device. A speedup over a
/// CPU that was held back would flatter the GPU, so it is that with the most threads, and of those
/// the last.
std::vector<const Row*> best_tuned(std::span<const Row* const> rows);

/// Of such rows. Each card meets the CPU in turn.
std::vector<Matchup> matchups(std::span<const Row* const> tuned);

}  // namespace assay
