#pragma once

#include <algorithm>

#include "algorithms/algorithm.hpp"
#include "bench/measure/cells.hpp"
#include "bench/measure/machine.hpp"
#include "datasets/base/fail.hpp"

namespace assay {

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

  /// Fails if the user named this cell, and else notes it and drops it.
  void absent(const std::string& backend, const std::string& impl, const std::string& reason) {
    if (backend == backend_ && named(impl)) {
      fail(Exit::unavailable, "cannot run {} {}: {}", backend, impl, reason);
    }
    skipped_.push_back(fmt::format("skipped {} {}: {}", backend, impl, reason));
    std::erase_if(
        cells_, [&](const CellFile& cell) { return cell.backend == backend && cell.impl == impl; });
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

}  // namespace assay
