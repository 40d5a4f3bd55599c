// The cells on disk. Each module has a manifest beside it, so choosing one loads none.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/cell.hpp"

namespace assay {

struct CellFile {
  std::filesystem::path module;
  std::string algo;
  std::string backend;
  std::string impl;
  std::string unit;
  std::string flags;               ///< Its row of the flag matrix.
  int rank = 0;                    ///< Of the cells that can run, a plain run takes the highest.
  std::vector<std::string> needs;  ///< Processor features, as /proc/cpuinfo names them.

  /// A feature that it needs and this processor lacks.
  [[nodiscard]] std::optional<std::string> missing_feature() const;
};

/// The cells in $ASSAY_CELLS, or else in lib/assay/cells beside the folder of this program.
std::vector<CellFile> find_cells();

std::optional<CellFile> best_cell(const std::vector<CellFile>& cells, const std::string& algo,
                                  const std::string& backend, const std::string& impl);

/// Loads a cell for the life of the process.
const Module& load_module(const std::string& path);

}  // namespace assay
