#include "bench/cli/selection.hpp"

#include <algorithm>

#include "bench/measure/machine.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"

namespace assay {

Wanted::Wanted(const Settings& settings)
    : backend_(settings.choice("backend", {"cpu", "gpu", "emulated", "all"}).value_or("")),
      impls_(settings.choices("impl", {"tuned", "library", "plain", "all"})) {
  if (impls_.empty()) impls_.emplace_back(backend_ == "emulated" ? "plain" : "tuned");
  if (backend_ == "emulated" && !has_impl("plain") && !has_impl("all")) {
    fail(Exit::usage, "--backend emulated has only --impl plain");
  }
  if (impls_ != std::vector<std::string>{"tuned"})
    settings.forbid({"gpu-memory"}, "is only for --impl tuned");
  if (job_ranks().count == 1) return;
  if (backend_.empty()) backend_ = "cpu";
  if (impls_ != std::vector<std::string>{"tuned"} || backend_ == "all") {
    fail(Exit::usage, "under mpirun one cell runs: --impl tuned, on --backend cpu or gpu");
  }
}

std::vector<std::pair<std::string, std::string>> Wanted::kinds() const {
  std::vector<std::pair<std::string, std::string>> kinds;
  for (const std::string impl : {"tuned", "library", "plain"}) {
    for (const std::string backend : {"cpu", "gpu", "emulated"}) {
      const bool asked = backend_ == "all" || backend_ == backend;
      if (backend == "emulated"
              ? asked && impl == "plain"
              : (asked || backend_.empty()) && (has_impl("all") || has_impl(impl))) {
        kinds.emplace_back(backend, impl);
      }
    }
  }
  return kinds;
}

bool Wanted::names(const std::string& backend, const std::string& impl) const {
  return backend == backend_ && has_impl(impl);
}

bool Wanted::has_impl(const std::string& impl) const {
  return std::ranges::count(impls_, impl) > 0;
}

std::optional<CellFile> cell_for(const Settings& settings, std::vector<CellFile> built,
                                 const std::string& algo, const std::string& backend,
                                 const std::string& impl) {
  if (const auto row = settings.text("flags")) {
    std::erase_if(built, [&](const CellFile& cell) { return cell.flags != *row; });
  }
  return best_cell(built, algo, backend, impl);
}

Selection::Selection(const Settings& settings, const Algorithm& algorithm) : wanted_(settings) {
  const std::vector<CellFile> built = find_cells();
  for (const auto& [backend, impl] : wanted_.kinds()) {
    if (const auto reason = backend == "gpu" ? why_no_gpu() : std::nullopt) {
      absent(backend, impl, *reason);
    } else if (const auto cell = cell_for(settings, built, algorithm.name, backend, impl)) {
      cells_.push_back(*cell);
    } else {
      absent(backend, impl,
             backend == "cpu"
                 ? "no such cell is built; see `bench list`"
                 : "no such cell is built (it needs the CUDA toolkit); see `bench list`");
    }
  }
  if (cells_.empty()) fail(Exit::unavailable, "nothing can run: {}", fmt::join(skipped_, "; "));
}

void Selection::absent(const std::string& backend, const std::string& impl,
                       const std::string& reason) {
  if (wanted_.names(backend, impl))
    fail(Exit::unavailable, "cannot run {} {}: {}", backend, impl, reason);
  skipped_.push_back(fmt::format("skipped {} {}: {}", backend, impl, reason));
  std::erase_if(cells_,
                [&](const CellFile& cell) { return cell.backend == backend && cell.impl == impl; });
}

}  // namespace assay
