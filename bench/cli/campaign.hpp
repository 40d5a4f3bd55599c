#pragma once

#include "bench/cli/selection.hpp"
#include "bench/measure/measure.hpp"
#include "datasets/base/atomic_file.hpp"

namespace assay {

/// The measurements of one command: workloads of one algorithm on the selected cells, gathered in
/// one result file.
class Campaign {
 public:
  explicit Campaign(const Settings& settings);

  /// The settings of each workload that the user asked for.
  [[nodiscard]] std::vector<Settings> variants() const;
  [[nodiscard]] std::unique_ptr<Workload> load(const Settings& variant) const;
  /// Adds a row for each cell that can start.
  void measure(Workload& workload);
  void note(const std::vector<std::string>& lines);

  /// What measuring ceilings has taken so far.
  [[nodiscard]] double ceiling_seconds() const { return ceiling_seconds_; }
  /// The result file so far.
  [[nodiscard]] Json file() const;
  /// To standard output, unless the result file goes there.
  void print(const std::string& text) const;
  /// Writes `result` where `--json` says, and returns the status of the first failure.
  Exit finish(const Json& result);

 private:
  [[nodiscard]] Progress& progress() const { return progress_.as<Progress>()[0]; }
  /// Measured when first needed; null if they cannot be.
  const Json& ceilings_of(const std::string& backend);

  Settings settings_;
  const Algorithm* algorithm_;
  RunOptions options_;
  Selection selection_;
  SharedMemory progress_;
  std::string json_path_;
  std::optional<AtomicFile> json_file_;
  std::vector<std::string> notes_;
  Json rows_ = Json::array();
  Json ceilings_ = Json::object();
  double ceiling_seconds_ = 0;
  bool unwritten_ = false;  ///< `--output` got nothing.
  Exit status_ = Exit::ok;
};

}  // namespace assay
