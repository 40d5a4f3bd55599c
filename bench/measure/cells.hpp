// The cells on disk. Each module has a manifest beside it, so choosing one loads none.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/cell.hpp"

namespace assay {

/// Most trusted first. Any other impl is a user's kernel.
inline constexpr std::array our_impls{"tuned", "library", "plain"};

struct CellFile {
  std::filesystem::path module;
  std::string algo;
  std::string backend;
  std::string impl;
  std::string unit;
  std::string flags;               ///< Its row of the flag matrix.
  int rank = 0;                    ///< Of the cells that can run, a plain run takes the highest.
  std::vector<std::string> needs;  ///< Processor features, as /proc/cpuinfo names them.
  std::vector<std::string> architectures{};  ///< Of a GPU cell, such as sm_90a and compute_75.
  std::string build{};                       ///< What its compilation recorded, as JSON.
  std::string code_hash{};
  int interface = 0;   ///< The `interface_version` that it was built for.
  std::string row{};   ///< `flags` without another compiler's name at its end.
  bool users = false;  ///< Whether it is a user's own kernel.

  /// A feature that it needs and this processor lacks.
  [[nodiscard]] std::optional<std::string> missing_feature() const;
};

/// $ASSAY_CELLS, or else lib/assay/`name` beside the folder of this program.
std::filesystem::path cell_folder(const std::string& name = "cells");

std::vector<CellFile> find_cells(const std::filesystem::path& folder = cell_folder());

/// The cells that `assay_add_kernel` made in a user's build folder.
std::vector<CellFile> find_kernels(const std::filesystem::path& build);

std::optional<CellFile> best_cell(const std::vector<CellFile>& cells, const std::string& algo,
                                  const std::string& backend, const std::string& impl);

/// The distinct values of one field, sorted.
std::vector<std::string> values_of(const std::vector<CellFile>& cells,
                                   std::string CellFile::* field);

/// Loads a cell for the life of the process.
const Module& load_module(const std::string& path);

}  // namespace assay
