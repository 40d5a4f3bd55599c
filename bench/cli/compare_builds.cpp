#include "bench/cli/compare_builds.hpp"

#include "bench/cli/options.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/cli/selection.hpp"
#include "bench/measure/contest.hpp"
#include "bench/measure/machine.hpp"
#include "datasets/base/fail.hpp"

namespace assay {
namespace {

/// One workload, and for each backend and impl the old cell and the new.
struct Bout {
  std::string name;
  Settings settings;
  std::vector<Heat> heats{};
  std::vector<size_t> places{};  ///< Of each heat's finding.
};

std::vector<CellFile> cells_of_build(const std::filesystem::path& build) {
  const std::filesystem::path folder = build / "lib/assay/cells";
  if (!std::filesystem::is_directory(folder)) {
    fail(Exit::usage, "{} is not a build folder of Assay: it has no lib/assay/cells",
         build.string());
  }
  return find_cells(std::filesystem::absolute(folder));
}

class BuildComparer {
 public:
  BuildComparer(const Builds& builds, size_t rounds, double bound)
      : before_(cells_of_build(builds.before)),
        after_(cells_of_build(builds.after)),
        rounds_(rounds),
        comparison_{bound} {}

  void plan(const SuiteEntry& entry) {
    const Algorithm& algorithm = algorithm_in(entry.settings);
    std::vector<Heat> heats;
    for (const auto& [backend, impl] : Wanted(entry.settings).kinds()) {
      const auto old_cell = cell_for(entry.settings, before_, algorithm.name, backend, impl);
      const auto new_cell = cell_for(entry.settings, after_, algorithm.name, backend, impl);
      const std::string name = fmt::format("{} {} {}", algorithm.name, backend, impl);
      const auto no_gpu = backend == "gpu" ? why_no_gpu() : std::nullopt;
      const bool named = entry.settings.text("backend") == backend;
      if (old_cell && !new_cell) {
        leave_out({name, gate::Outcome::uncompared, "the new build lacks it"});
      } else if (!old_cell) {
        if (new_cell) leave_out({name, gate::Outcome::added, "the old build lacks it"});
      } else if (no_gpu && (named || old_cell->code_hash != new_cell->code_hash)) {
        leave_out({name, gate::Outcome::uncompared,
                   named ? *no_gpu
                         : "its code changed, and there is no GPU; --backend cpu leaves it out"});
      } else if (no_gpu) {
        note_once("There is no GPU here, so GPU cells whose code is the same are left out.");
      } else {
        heats.push_back({{*old_cell}, {*new_cell}});
      }
    }
    if (heats.empty()) return;
    for (const Settings& variant : variants_of(algorithm, entry.settings)) {
      Bout& bout = bouts_.emplace_back(Bout{name_in_suite(entry, variant), variant, heats});
      for (size_t i = 0; i < heats.size(); ++i) {
        bout.places.push_back(comparison_.findings.size());
        comparison_.findings.emplace_back();
      }
    }
  }

  gate::Comparison run() {
    run_pass(bouts_, "comparing");
    // The second pass comes after all the first, so that a passing disturbance has ended.
    std::vector<Bout> suspects;
    for (const Bout& bout : bouts_) {
      Bout again{bout.name, bout.settings};
      for (size_t i = 0; i < bout.heats.size(); ++i) {
        if (comparison_.findings[bout.places[i]].outcome != gate::Outcome::slower) continue;
        again.heats.push_back(bout.heats[i]);
        again.places.push_back(bout.places[i]);
      }
      if (!again.heats.empty()) suspects.push_back(again);
    }
    run_pass(suspects, "confirming");
    for (const Bout& bout : suspects) {
      for (const size_t place : bout.places) {
        gate::Finding& finding = comparison_.findings[place];
        finding.note += finding.note.empty() ? "" : "; ";
        finding.note += finding.outcome == gate::Outcome::slower ? "in both passes"
                                                                 : "slower in the first pass only";
      }
    }
    return comparison_;
  }

 private:
  void leave_out(const gate::Finding& finding) {
    if (std::ranges::count(comparison_.findings, finding.name, &gate::Finding::name) > 0) return;
    comparison_.findings.push_back(finding);
  }

  void note_once(const std::string& note) {
    if (std::ranges::count(comparison_.notes, note) == 0) comparison_.notes.push_back(note);
  }

  void run_pass(const std::vector<Bout>& bouts, const char* doing) {
    size_t ratios = 0;
    for (const Bout& bout : bouts) ratios += bout.heats.size() * gate::phases.size();
    for (const Bout& bout : bouts) {
      const Algorithm& algorithm = algorithm_in(bout.settings);
      const RunOptions options = read_run_options(bout.settings);
      Progress progress{};
      const ProgressBar bar(
          fmt::format("{} workload {} of {}", doing, &bout - bouts.data() + 1, bouts.size()),
          progress);
      const auto workload = algorithm.load(bout.settings, progress);
      const SharedMemory heartbeat(sizeof(Progress), "progress");
      Measurer measurer(algorithm, *workload, options, heartbeat);
      std::vector<Heat> heats = bout.heats;
      run_contest(
          measurer, heats,
          {rounds_, gate::risk / static_cast<double>(ratios), comparison_.bound, gate::phases},
          progress);
      for (size_t i = 0; i < heats.size(); ++i) {
        comparison_.findings[bout.places[i]] = finding_of(heats[i], bout.name);
      }
    }
  }

  [[nodiscard]] gate::Finding finding_of(const Heat& heat, const std::string& name) const {
    const Row before = read_row(heat[0].measurement.row);
    Row after = read_row(heat[1].measurement.row);
    after.name = name;
    gate::Finding finding = gate::match(&before, &after);
    if (finding.outcome == gate::Outcome::level)
      gate::judge(finding, heat[1].ratios, comparison_.bound);
    for (const Entrant& entrant : heat) {
      if (entrant.measurement.exit != Exit::unavailable) continue;
      finding.outcome = gate::Outcome::uncompared;
      finding.note = entrant.measurement.row.at("reason");
    }
    return finding;
  }

  std::vector<CellFile> before_;
  std::vector<CellFile> after_;
  size_t rounds_;
  gate::Comparison comparison_;
  std::vector<Bout> bouts_;
};

}  // namespace

gate::Comparison compare_builds(const Builds& builds, const std::vector<SuiteEntry>& workloads,
                                size_t rounds, double bound) {
  BuildComparer comparer(builds, rounds, bound);
  for (const SuiteEntry& entry : workloads) comparer.plan(entry);
  return comparer.run();
}

}  // namespace assay
