#include "bench/cli/campaign.hpp"

#include <omp.h>

#include "algorithms/ceilings/workload.hpp"
#include "bench/cli/commands.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/measure/rates.hpp"
#include "bench/report/result_file.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

constexpr std::array common_options{
    Option{"algo", "NAME", "the algorithm; `bench list` names them"},
    Option{"backend", "NAME", "cpu, gpu, emulated or all (default: cpu and, if there is one, gpu)"},
    Option{"impl", "NAME", "tuned (the default), library, plain, a list of those, or all"},
    Option{"flags", "ROW", "use the cells of this row of the flag matrix (default: the best)"},
    Option{"input", "FILE", "your data; - is standard input (default: generated data)"},
    Option{"rows", "N", "use a seeded sample of at most this many rows"},
    Option{"threads", "N", "CPU threads (default: what affinity and the CPU quota allow)"},
    Option{"device", "N", "the GPU's number (0)"},
    Option{"seed", "N", "for generated data and random starts (1)"},
    Option{"repeats", "N", "timed runs (default: 3 to 30, to fill about a second)"},
    Option{"once", "", "one cold, verified run"},
    Option{"timeout", "SECONDS", "fail a cell that makes no progress for this long (600)"},
    Option{"json", "FILE", "write the result file; - is standard output"},
};

void refuse_foreign_options(const Settings& settings, const Algorithm& algorithm) {
  for (const auto& given : settings.values()) {
    const auto is_it = [&](const Option& option) { return given.first == option.name; };
    if (std::ranges::none_of(common_options, is_it) &&
        std::ranges::none_of(algorithm.options, is_it)) {
      fail(Exit::usage, "--{} is not an option of {}", given.first, algorithm.name);
    }
  }
}

RunOptions read_run_options(const Settings& settings) {
  const auto bounded = [&](const char* name, u64 least, u64 most, u64 otherwise) {
    const u64 value = settings.count(name, least).value_or(otherwise);
    if (value > most) fail(Exit::limit, "--{} is {}; the limit is {}", name, value, most);
    return static_cast<int>(value);
  };
  if (settings.has("once")) settings.forbid({"repeats"}, "cannot go with --once");
  return {bounded("threads", 1, 4096, static_cast<u64>(usable_threads())),
          bounded("device", 0, 4096, 0), settings.has("once"),
          static_cast<size_t>(bounded("repeats", 1, 100'000, 0)),
          static_cast<double>(bounded("timeout", 1, 1'000'000'000, 600))};
}

const Algorithm& algorithm_in(const Settings& settings) {
  const auto name = settings.text("algo");
  if (!name) fail(Exit::usage, "say what to run, as in `bench --algo kmeans`; see `bench --help`");
  const Algorithm& algorithm = find_algorithm(*name);
  refuse_foreign_options(settings, algorithm);
  return algorithm;
}

}  // namespace

std::span<const Option> run_options() { return common_options; }

Campaign::Campaign(const Settings& settings)
    : settings_(settings),
      algorithm_(&algorithm_in(settings)),
      options_(read_run_options(settings)),
      selection_(settings, *algorithm_),
      progress_(sizeof(Progress), "progress"),
      json_path_(settings.text("json").value_or("")) {
  omp_set_num_threads(options_.threads);
  settings.check_destinations();
}

std::vector<Settings> Campaign::variants() const {
  return algorithm_->variants != nullptr ? algorithm_->variants(settings_) : std::vector{settings_};
}

std::unique_ptr<Workload> Campaign::load(const Settings& variant) const {
  const ProgressBar bar("loading", progress());
  return algorithm_->load(variant, progress());
}

void Campaign::measure(Workload& workload) {
  // Not sooner: loading makes the folder of --output.
  if (settings_.has("json") && json_path_ != "-" && !json_file_) json_file_.emplace(json_path_);
  Measurer measurer(*algorithm_, workload, options_, progress_);
  const size_t earlier = rows_.size();
  for (const CellFile& cell : std::vector(selection_.cells())) {
    const ProgressBar bar(cell.backend + " " + cell.impl, progress());
    auto [row, exit] = measurer.measure(cell);
    if (exit == Exit::unavailable) {
      selection_.absent(cell.backend, cell.impl, row.at("reason"));
      continue;
    }
    // Measuring ceilings takes longer than a run of less than this is worth.
    constexpr double least_seconds = 1e-3;
    if (!options_.once && row.contains("rate") && !row["rate"].at("needs").empty() &&
        (!row["rate"].at("in_cache") || row["seconds"]["compute"].at("median") > least_seconds)) {
      const Json& ceilings = ceilings_of(cell.backend);
      if (!ceilings.is_null()) add_share(row["rate"], ceilings);
    }
    rows_.push_back(std::move(row));
    if (status_ == Exit::ok || exit == Exit::failed) status_ = exit;
  }
  if (rows_.size() == earlier) {
    fail(Exit::unavailable, "nothing can run: {}", fmt::join(selection_.skipped(), "; "));
  }
  if (settings_.has("output") && !measurer.settled()) {
    unwritten_ = true;
    if (status_ == Exit::ok) status_ = Exit::failed;
  }
}

void Campaign::note(const std::vector<std::string>& lines) {
  notes_.insert(notes_.end(), lines.begin(), lines.end());
}

const Json& Campaign::ceilings_of(const std::string& backend) {
  if (!ceilings_.contains(backend)) {
    const Stopwatch watch;
    const Algorithm& probe = ceilings::algorithm();
    Json rates;
    if (const auto cell = best_cell(find_cells(), probe.name, backend, "tuned")) {
      const auto nothing = probe.load({}, progress());
      RunOptions once = options_;
      once.once = true;
      rates = Measurer(probe, *nothing, once, progress_).measure(*cell).row.value("answer", Json());
    }
    ceilings_[backend] = rates;
    ceiling_seconds_ += watch.seconds();
  }
  return ceilings_[backend];
}

Json Campaign::file() const {
  std::vector<std::string> notes = notes_;
  notes.insert(notes.end(), selection_.skipped().begin(), selection_.skipped().end());
  if (unwritten_) notes.emplace_back("nothing was written to --output, as no answer was verified");
  Json result = make_result_file(describe_machine(), notes, rows_);
  if (!ceilings_.empty()) result["ceilings"] = ceilings_;
  return result;
}

void Campaign::print(const std::string& text) const {
  fmt::print(json_path_ == "-" ? stderr : stdout, "{}", text);
}

Exit Campaign::finish(const Json& result) {
  if (json_path_ == "-") fmt::print("{}", to_text(result));
  if (json_file_) {
    json_file_->write(to_text(result));
    json_file_->commit();
  }
  return status_;
}

}  // namespace assay
