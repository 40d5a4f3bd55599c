#pragma once

#include <set>

#include "algorithms/algorithm.hpp"
#include "bench/measure/cells.hpp"

namespace assay {

/// The cells in the folder of --kernels; none without it.
std::vector<CellFile> kernels_in(const Settings& settings);
/// The cells of the default build, and then those.
std::vector<CellFile> cells_in(const Settings& settings);

/// What --impl and --flags can name.
Names impl_names(const Settings& settings);
Names row_names(const Settings& settings);

/// The backends and impls that --backend, --impl and --kernels ask for.
class Wanted {
 public:
  explicit Wanted(const Settings& settings);

  /// Each backend with its impl, most trusted first.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> kinds() const;
  /// Whether the user named this one, and did not only leave it in.
  [[nodiscard]] bool names(const std::string& backend, const std::string& impl) const;
  [[nodiscard]] bool has_kernels() const { return !kernels_.empty(); }

 private:
  [[nodiscard]] bool has_impl(const std::string& impl) const;

  std::string backend_;
  std::vector<std::string> impls_;
  /// The backends and impls of the user's kernels that are wanted.
  std::set<std::pair<std::string, std::string>> kernels_;
};

/// The best of `built`, within the row that --flags names.
std::optional<CellFile> cell_for(const Settings& settings, std::vector<CellFile> built,
                                 const std::string& algo, const std::string& backend,
                                 const std::string& impl);

/// The cells that the options ask for, most trusted first, and what to do when one is absent.
class Selection {
 public:
  Selection(const Settings& settings, const Algorithm& algorithm);

  [[nodiscard]] const std::vector<CellFile>& cells() const { return cells_; }
  [[nodiscard]] const std::vector<std::string>& skipped() const { return skipped_; }

  /// Fails if the user named this cell or wrote it for the CPU, and else notes it and drops it.
  void absent(const std::string& backend, const std::string& impl, const std::string& reason);

 private:
  Wanted wanted_;
  std::vector<CellFile> cells_;
  std::vector<std::string> skipped_;
};

}  // namespace assay
