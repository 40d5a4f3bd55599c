#pragma once

#include "bench/cli/output.hpp"
#include "bench/cli/selection.hpp"
#include "bench/measure/measure.hpp"

namespace assay {

/// The measurements of one command: workloads of one algorithm on the selected cells, gathered in
/// one result file.
class Campaign {
 public:
  /// `ceilings` are those that an earlier one measured.
  explicit Campaign(const Settings& settings, Json ceilings = Json::object());

  /// The settings of each workload that the user asked for.
  [[nodiscard]] std::vector<Settings> variants() const;
  [[nodiscard]] std::unique_ptr<Workload> load(const Settings& variant) const;
  /// Adds a row for each cell that can start, under `name` if there is one. With `processes`, the
  /// cells take turns to run that many, and each gives one sample.
  void measure(Workload& workload, const std::string& name = "", size_t processes = 0);
  void note(const std::vector<std::string>& lines);

  /// What measuring ceilings has taken so far.
  [[nodiscard]] double ceiling_seconds() const { return ceiling_seconds_; }
  /// The result file so far.
  [[nodiscard]] Json file() const;
  /// Of the worst failure.
  [[nodiscard]] Exit status() const { return status_; }
  /// Writes both out, and returns the status.
  Exit finish(const std::string& text, const Json& result);

 private:
  [[nodiscard]] Progress& progress() const { return progress_.as<Progress>()[0]; }
  void record(const CellFile& cell, Measurement measurement, const std::string& name);
  /// Measured when first needed; null if they cannot be.
  const Json& ceilings_of(const std::string& backend);

  Settings settings_;
  const Algorithm* algorithm_;
  RunOptions options_;
  Selection selection_;
  SharedMemory progress_;
  Output output_;
  std::vector<std::string> notes_;
  Json rows_ = Json::array();
  Json ceilings_;
  double ceiling_seconds_ = 0;
  bool unwritten_ = false;  ///< `--output` got nothing.
  Exit status_ = Exit::ok;
};

}  // namespace assay
