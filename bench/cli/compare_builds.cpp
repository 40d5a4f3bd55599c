#include "bench/cli/compare_builds.hpp"

#include "bench/cli/options.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/cli/selection.hpp"
#include "bench/measure/contest.hpp"
#include "bench/measure/machine.hpp"
#include "datasets/base/fail.hpp"

namespace assay {
namespace {

/// A case: one workload, on the old and the new cell of one backend and impl.
struct Bout {
  std::string name;
  Settings settings;
  Heat heat;
  gate::Finding finding{};
};

std::vector<CellFile> cells_of_build(const std::filesystem::path& build) {
  const std::filesystem::path folder = build / "lib/assay/cells";
  if (!std::filesystem::is_directory(folder)) {
    fail(Exit::usage, "{} is not a build folder of Assay: it has no lib/assay/cells",
         build.string());
  }
  return find_cells(std::filesystem::absolute(folder));
}

bool has_moved(const gate::Finding& finding) {
  return finding.outcome == gate::Outcome::slower || finding.outcome == gate::Outcome::faster;
}

class BuildComparer {
 public:
  BuildComparer(const Builds& builds, std::optional<size_t> rounds, double bound)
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
        leave_out({name, new_cell ? gate::Outcome::added : gate::Outcome::unjudged,
                   new_cell ? "the old build lacks it" : "neither build has such a cell"});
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
    for (const Settings& variant : variants_of(algorithm, entry.settings)) {
      for (const Heat& heat : heats)
        bouts_.push_back({name_in_suite(entry, variant), variant, heat});
    }
  }

  gate::Comparison run() {
    std::vector<Bout*> all;
    all.reserve(bouts_.size());
    for (Bout& bout : bouts_) all.push_back(&bout);
    std::vector<Bout*> suspects;
    for (Bout* bout : all) {
      bout->finding = measure(*bout, all, "comparing");
      if (has_moved(bout->finding)) suspects.push_back(bout);
    }
    // The second pass comes after all the first, so that a passing disturbance has ended.
    for (Bout* bout : suspects) {
      const gate::Outcome first = bout->finding.outcome;
      gate::Finding& second = bout->finding = measure(*bout, suspects, "confirming");
      second.note += second.note.empty() ? "" : "; ";
      second.note +=
          second.outcome == first ? "in both passes" : "the first pass was not confirmed";
      if (has_moved(second) && second.outcome != first) second.outcome = gate::Outcome::unclear;
    }
    for (const Bout& bout : bouts_) comparison_.findings.push_back(bout.finding);
    return comparison_;
  }

 private:
  void leave_out(const gate::Finding& finding) {
    if (std::ranges::contains(comparison_.findings, finding.name, &gate::Finding::name)) return;
    comparison_.findings.push_back(finding);
  }

  void note_once(const std::string& note) {
    if (!std::ranges::contains(comparison_.notes, note)) comparison_.notes.push_back(note);
  }

  /// The cases of a `pass` share its risk.
  [[nodiscard]] gate::Finding measure(const Bout& bout, const std::vector<Bout*>& pass,
                                      const char* doing) const {
    const Algorithm& algorithm = algorithm_in(bout.settings);
    const RunOptions options = read_run_options(bout.settings);
    Progress progress{};
    const ProgressBar bar(
        fmt::format("{} case {} of {}", doing, std::ranges::find(pass, &bout) - pass.begin() + 1,
                    pass.size()),
        progress);
    const auto workload = algorithm.load(bout.settings, progress);
    const SharedMemory heartbeat(sizeof(Progress), "progress");
    Measurer measurer(algorithm, *workload, options, heartbeat);
    const size_t usual_rounds = bout.heat[0].cell.backend == "gpu" ? 10 : 20;
    const double risk = gate::risk / static_cast<double>(pass.size() * gate::phases.size());
    std::vector<Heat> heats{bout.heat};
    run_contest(measurer, heats,
                {rounds_.value_or(usual_rounds), risk, comparison_.bound, gate::phases}, progress);
    return finding_of(heats[0], bout.name);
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
  std::optional<size_t> rounds_;
  gate::Comparison comparison_;
  std::vector<Bout> bouts_;
};

}  // namespace

gate::Comparison compare_builds(const Builds& builds, const std::vector<SuiteEntry>& workloads,
                                std::optional<size_t> rounds, double bound) {
  BuildComparer comparer(builds, rounds, bound);
  for (const SuiteEntry& entry : workloads) comparer.plan(entry);
  return comparer.run();
}

}  // namespace assay
