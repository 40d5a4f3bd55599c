#include <omp.h>

#include <algorithm>

#include "bench/cli/commands.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/measure/machine.hpp"
#include "bench/measure/measure.hpp"
#include "bench/report/result_file.hpp"
#include "bench/report/terminal.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"

namespace assay {
namespace {

constexpr std::array common_options{
    Option{"algo", "NAME", "the algorithm; `bench list` names them"},
    Option{"backend", "NAME", "cpu, gpu, emulated or all (default: cpu and, if there is one, gpu)"},
    Option{"impl", "NAME", "tuned (the default), library, plain, a list of those, or all"},
    Option{"flags", "ROW", "use the cells of this row of the flag matrix (default: the best)"},
    Option{"input", "FILE", "your data; - is standard input (default: generated data)"},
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

/// The cells that the options ask for, most trusted first, and what to do when one is absent.
class Selection {
 public:
  Selection(const Settings& settings, const Algorithm& algorithm)
      : backend_(settings.choice("backend", {"cpu", "gpu", "emulated", "all"}).value_or("")),
        impls_(settings.choices("impl", {"tuned", "library", "plain", "all"})) {
    if (impls_.empty()) impls_.emplace_back(backend_ == "emulated" ? "plain" : "tuned");
    if (backend_ == "emulated" && !named("plain") && !named("all")) {
      fail(Exit::usage, "--backend emulated has only --impl plain");
    }
    std::vector<CellFile> built = find_cells();
    if (const auto row = settings.text("flags")) {
      std::erase_if(built, [&](const CellFile& cell) { return cell.flags != *row; });
    }
    for (const std::string impl : {"tuned", "library", "plain"}) {
      for (const std::string backend : {"cpu", "gpu", "emulated"}) {
        if (wants(backend, impl))
          add(best_cell(built, algorithm.name, backend, impl), backend, impl);
      }
    }
    if (cells_.empty()) fail(Exit::unavailable, "nothing can run: {}", fmt::join(skipped_, "; "));
  }

  [[nodiscard]] const std::vector<CellFile>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<std::string>& skipped() const { return skipped_; }

  /// Fails if the user named this cell, and else notes it.
  void absent(const std::string& backend, const std::string& impl, const std::string& reason) {
    if (backend == backend_ && named(impl)) {
      fail(Exit::unavailable, "cannot run {} {}: {}", backend, impl, reason);
    }
    skipped_.push_back(fmt::format("skipped {} {}: {}", backend, impl, reason));
  }

 private:
  [[nodiscard]] bool named(const std::string& impl) const {
    return std::ranges::find(impls_, impl) != impls_.end();
  }

  [[nodiscard]] bool wants(const std::string& backend, const std::string& impl) const {
    if (backend == "emulated") return impl == "plain" && (backend_ == "all" || backend_ == backend);
    return (named("all") || named(impl)) &&
           (backend_.empty() || backend_ == "all" || backend_ == backend);
  }

  void add(const std::optional<CellFile>& cell, const std::string& backend,
           const std::string& impl) {
    if (const auto reason = backend == "gpu" ? why_no_gpu() : std::nullopt) {
      absent(backend, impl, *reason);
    } else if (!cell) {
      absent(backend, impl,
             backend == "cpu"
                 ? "no such cell is built; see `bench list`"
                 : "no such cell is built (it needs the CUDA toolkit); see `bench list`");
    } else {
      cells_.push_back(*cell);
    }
  }

  std::string backend_;
  std::vector<std::string> impls_;
  std::vector<CellFile> cells_;
  std::vector<std::string> skipped_;
};

/// Adds a row for each cell that can start, and returns the first failure's status.
Exit measure_all(Measurer& measurer, Selection& selection, Progress& progress, Json& rows) {
  Exit status = Exit::ok;
  for (const CellFile& cell : selection.cells()) {
    const ProgressBar bar(cell.backend + " " + cell.impl, progress);
    const auto [row, exit] = measurer.measure(cell);
    if (exit == Exit::unavailable) {
      selection.absent(cell.backend, cell.impl, row.at("reason"));
      continue;
    }
    rows.push_back(row);
    if (status == Exit::ok || exit == Exit::failed) status = exit;
  }
  if (rows.empty()) {
    fail(Exit::unavailable, "nothing can run: {}", fmt::join(selection.skipped(), "; "));
  }
  return status;
}

}  // namespace

std::span<const Option> run_options() { return common_options; }

Exit run_command(const Settings& settings) {
  const auto name = settings.text("algo");
  if (!name) fail(Exit::usage, "say what to run, as in `bench --algo kmeans`; see `bench --help`");
  const Algorithm& algorithm = find_algorithm(*name);
  refuse_foreign_options(settings, algorithm);
  const RunOptions options = read_run_options(settings);
  omp_set_num_threads(options.threads);
  Selection selection(settings, algorithm);

  const std::string json_path = settings.text("json").value_or("");
  const bool to_file = settings.has("json") && json_path != "-";
  settings.check_destinations();

  const SharedMemory shared_progress(sizeof(Progress), "progress");
  Progress& progress = shared_progress.as<Progress>()[0];
  const auto workload = [&] {
    const ProgressBar bar("loading", progress);
    return algorithm.load(settings, progress);
  }();
  std::optional<AtomicFile> json_file;  // Not sooner: loading makes the folder of --output.
  if (to_file) json_file.emplace(json_path);
  Measurer measurer(algorithm, *workload, options, shared_progress);
  Json rows = Json::array();
  Exit status = measure_all(measurer, selection, progress, rows);

  std::vector<std::string> notes = workload->notes();
  notes.insert(notes.end(), selection.skipped().begin(), selection.skipped().end());
  if (settings.has("output") && !measurer.settled()) {
    notes.emplace_back("nothing was written to --output, as no answer was verified");
    if (status == Exit::ok) status = Exit::failed;
  }
  const Json file = make_result_file(describe_machine(), notes, rows);
  fmt::print(json_path == "-" ? stderr : stdout, "{}", terminal_report(file));
  if (json_path == "-") fmt::print("{}", to_text(file));
  if (json_file) {
    json_file->write(to_text(file));
    json_file->commit();
  }
  return status;
}

}  // namespace assay
