#include "bench/cli/selection.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "bench/cli/commands.hpp"
#include "bench/measure/machine.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/text/fields.hpp"

namespace assay {

std::vector<CellFile> kernels_in(const Settings& settings) {
  const auto folder = settings.text("kernels");
  return folder ? find_kernels(*folder) : std::vector<CellFile>();
}

std::vector<CellFile> cells_in(const Settings& settings) {
  std::vector<CellFile> cells = find_cells();
  cells.append_range(kernels_in(settings));
  return cells;
}

Names impl_names(const Settings& settings) {
  Names names(our_impls.begin(), our_impls.end());
  names.append_range(values_of(kernels_in(settings), &CellFile::impl));
  names.emplace_back("all");
  return names;
}

Names row_names(const Settings& settings) {
  std::vector<CellFile> cells = cells_in(settings);
  if (const auto matrix = cell_folder("matrix"); std::filesystem::exists(matrix)) {
    cells.append_range(find_cells(matrix));
  }
  return values_of(cells, &CellFile::flags);
}

Wanted::Wanted(const Settings& settings)
    : backend_(settings.choice("backend", run_options()).value_or("")),
      impls_(settings.choices("impl", impl_names(settings))) {
  for (const CellFile& kernel : kernels_in(settings)) {
    const bool on_backend = backend_.empty() ? kernel.backend != "emulated"
                                             : backend_ == "all" || backend_ == kernel.backend;
    if (on_backend && kernel.algo == settings.text("algo") &&
        (impls_.empty() || has_impl("all") || has_impl(kernel.impl))) {
      kernels_.emplace(kernel.backend, kernel.impl);
    }
  }
  if (impls_.empty()) impls_.emplace_back(backend_ == "emulated" ? "plain" : "tuned");
  if (backend_ == "emulated" && !has_impl("plain") && !has_impl("all") && kernels_.empty()) {
    fail(Exit::usage, "--backend emulated has only --impl plain");
  }
  const bool only_tuned = impls_ == Names{"tuned"} && kernels_.empty();
  if (!only_tuned) settings.forbid({"gpu-memory"}, "is only for --impl tuned");
  if (job_ranks().count == 1) return;
  if (backend_.empty()) backend_ = "cpu";
  if (!only_tuned || backend_ == "all") {
    fail(Exit::usage, "under mpirun one cell runs: --impl tuned, on --backend cpu or gpu");
  }
}

std::vector<std::pair<std::string, std::string>> Wanted::kinds() const {
  std::vector<std::pair<std::string, std::string>> kinds;
  for (const std::string impl : our_impls) {
    for (const std::string backend : {"cpu", "gpu", "emulated"}) {
      const bool asked = backend_ == "all" || backend_ == backend;
      if (backend == "emulated"
              ? asked && impl == "plain"
              : (asked || backend_.empty()) && (has_impl("all") || has_impl(impl))) {
        kinds.emplace_back(backend, impl);
      }
    }
  }
  kinds.append_range(kernels_);
  return kinds;
}

bool Wanted::names(const std::string& backend, const std::string& impl) const {
  return backend == backend_ && has_impl(impl);
}

bool Wanted::has_impl(const std::string& impl) const { return std::ranges::contains(impls_, impl); }

std::optional<CellFile> cell_for(const Settings& settings, std::vector<CellFile> built,
                                 const std::string& algo, const std::string& backend,
                                 const std::string& impl) {
  if (const auto row = settings.text("flags")) {
    std::erase_if(built, [&](const CellFile& cell) { return cell.flags != *row; });
  }
  return best_cell(built, algo, backend, impl);
}

Selection::Selection(const Settings& settings, const Algorithm& algorithm) : wanted_(settings) {
  const std::vector<CellFile> built = cells_in(settings);
  const Names rows = values_of(built, &CellFile::flags);
  if (const auto row = settings.text("flags"); row && !std::ranges::contains(rows, *row)) {
    fail(Exit::unavailable, "--flags is {}, and the cells that are built have {}{}",
         printable(*row), fmt::join(rows, ", "), suggestion(*row, rows));
  }
  if (const auto folder = settings.text("kernels"); folder && !wanted_.has_kernels()) {
    skipped_.push_back(
        fmt::format("no kernel in {} is of this algorithm, backend and impl", *folder));
  }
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
  const auto is_it = [&](const CellFile& cell) {
    return cell.backend == backend && cell.impl == impl;
  };
  const auto cell = std::ranges::find_if(cells_, is_it);
  if (wanted_.names(backend, impl) || (cell != cells_.end() && cell->users && backend != "gpu"))
    fail(Exit::unavailable, "cannot run {} {}: {}", backend, impl, reason);
  skipped_.push_back(fmt::format("skipped {} {}: {}", backend, impl, reason));
  std::erase_if(cells_, is_it);
}

}  // namespace assay
