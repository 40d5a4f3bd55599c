#include "bench/cli/campaign.hpp"

#include <fmt/ranges.h>
#include "algorithms/ceilings/workload.hpp"
#include "bench/cli/options.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/measure/contest.hpp"
#include "bench/measure/machine.hpp"
#include "bench/measure/rates.hpp"
#include "bench/report/result_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {

Campaign::Campaign(const Settings& settings, Json ceilings)
    : settings_(settings),
      algorithm_(&algorithm_in(settings)),
      options_(read_run_options(settings)),
      selection_(settings, *algorithm_),
      progress_(sizeof(Progress), "progress"),
      output_(settings.text("json")),
      ceilings_(std::move(ceilings)) {
  settings.check_destinations();
}

std::vector<Settings> Campaign::variants() const { return variants_of(*algorithm_, settings_); }

std::unique_ptr<Workload> Campaign::load(const Settings& variant) const {
  const ProgressBar bar("loading", progress());
  return algorithm_->load(variant, progress());
}

void Campaign::measure(Workload& workload, const std::string& name, size_t processes) {
  // Not sooner: loading makes the folder of --output.
  output_.open();
  Measurer measurer(*algorithm_, workload, options_, progress_);
  const size_t earlier = rows_.size();
  std::vector<Heat> heats;
  for (const CellFile& cell : selection_.cells()) heats.push_back({{cell}});
  if (processes > 0) {
    Progress rounds{};
    const ProgressBar bar(algorithm_->name, rounds);
    run_contest(measurer, heats, {.rounds = processes, .seconds = 0.2}, rounds);
  } else {
    for (Heat& heat : heats) {
      const ProgressBar bar(heat[0].cell.backend + " " + heat[0].cell.impl, progress());
      heat[0].measurement = measurer.measure(heat[0].cell);
    }
  }
  for (Heat& heat : heats) record(heat[0].cell, std::move(heat[0].measurement), name);
  if (rows_.size() == earlier) {
    fail(Exit::unavailable, "nothing can run: {}", fmt::join(selection_.skipped(), "; "));
  }
  if (settings_.has("output") && !measurer.settled()) {
    unwritten_ = true;
    if (status_ == Exit::ok) status_ = Exit::failed;
  }
}

void Campaign::record(const CellFile& cell, Measurement measurement, const std::string& name) {
  Json& row = measurement.row;
  if (measurement.exit == Exit::unavailable) {
    selection_.absent(cell.backend, cell.impl, row.at("reason"));
    return;
  }
  // Measuring ceilings takes longer than a run of less than this is worth.
  constexpr double least_seconds = 1e-3;
  if (!options_.once && row.contains("rate") && !row["rate"].at("needs").empty() &&
      (!row["rate"].at("in_cache") || row["seconds"]["compute"].at("median") > least_seconds)) {
    const Json& ceilings = ceilings_of(cell.backend);
    if (!ceilings.is_null()) add_share(row["rate"], ceilings);
  }
  if (!name.empty()) row["name"] = name;
  rows_.push_back(std::move(row));
  status_ = worse(status_, measurement.exit);
}

void Campaign::note(const std::vector<std::string>& lines) { notes_.append_range(lines); }

const Json& Campaign::ceilings_of(const std::string& backend) {
  if (!ceilings_.contains(backend)) {
    const Stopwatch watch;
    const Algorithm& probe = ceilings::algorithm();
    Json rates;
    if (const auto cell = best_cell(find_cells(), probe.name, backend, "tuned")) {
      const auto nothing = probe.load({}, progress());
      RunOptions once = options_;
      once.once = true;
      once.gpu_memory = RunOptions().gpu_memory;  // The limit is the workload's.
      rates = Measurer(probe, *nothing, once, progress_).measure(*cell).row.value("answer", Json());
    }
    ceilings_[backend] = rates;
    ceiling_seconds_ += watch.seconds();
  }
  return ceilings_[backend];
}

Json Campaign::file() const {
  std::vector<std::string> notes = notes_;
  notes.append_range(selection_.skipped());
  if (unwritten_) notes.emplace_back("nothing was written to --output, as no answer was verified");
  Json result = make_result_file(describe_machine(), notes, rows_);
  if (!ceilings_.empty()) result["ceilings"] = ceilings_;
  return result;
}

Exit Campaign::finish(const std::string& text, const Json& result) {
  output_.write(text, result);
  return status_;
}

}  // namespace assay
