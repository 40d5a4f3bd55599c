// From a workload and a cell to a verified row of the result file.
#pragma once

#include <map>
#include <nlohmann/json.hpp>

#include "algorithms/algorithm.hpp"
#include "bench/measure/cells.hpp"
#include "datasets/base/error.hpp"

namespace assay {

struct RunOptions {
  int threads = 1;
  int device = 0;
  bool once = false;
  size_t repeats = 0;  ///< 0 for enough to fill about a second.
  double timeout = 600;
  size_t gpu_memory = Job().gpu_memory;
};

struct Measurement {
  Json row;
  Exit exit = Exit::ok;    ///< `unavailable` means that the cell could not start.
  size_t cache_bytes = 0;  ///< As the cell gave it.
};

/// A command's status so far, after one more measurement.
inline Exit worse(Exit so_far, Exit next) {
  return so_far == Exit::ok || next == Exit::failed ? next : so_far;
}

/// Measures cells on one workload. The first verified answer settles the work for the rest, and is
/// the one written out, so measure the most trusted cell first.
class Measurer {
 public:
  /// `progress` holds a `Progress`.
  Measurer(const Algorithm& algorithm, Workload& workload, const RunOptions& options,
           const SharedMemory& progress);

  /// `repeats`, unless 0, replaces that of the options.
  Measurement measure(const CellFile& cell, size_t repeats = 0);

  /// Sets the `rate` of a timed row from its median, where it has a meaning.
  void add_rate(const CellFile& cell, Measurement& measurement) const;

  /// Whether any answer so far was verified.
  [[nodiscard]] bool settled() const { return settled_; }

 private:
  /// With an `output`, the cell runs once and writes there.
  Json run_worker_on(const CellFile& cell, size_t repeats, int output = -1);
  void replay(const CellFile& cell, const Json& answer, int output);
  Verdict judge(const CellFile& cell, const Json& report);

  const Algorithm* algorithm_;
  Workload* workload_;
  RunOptions options_;
  const SharedMemory* progress_;
  SharedMemory answer_;
  SharedMemory evidence_;
  std::map<std::string, Verdict> verdicts_;  ///< By the hash of an answer and its evidence.
  std::string tuned_hash_;
  bool settled_ = false;
};

}  // namespace assay
