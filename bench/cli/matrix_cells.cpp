#include "bench/cli/matrix_cells.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "bench/cli/selection.hpp"
#include "bench/measure/machine.hpp"
#include "bench/toolchain/command.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/read_file.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr const char* how_to_build =
    "in Assay's source tree, `scripts/bench matrix` builds them, as do the CMake target `matrix` "
    "and Bazel's `//:matrix`; `cmake --install` and `cpack` then take them along";

/// Puts one folder's cells in the order of their rows, which the build lists in the file `cells`.
/// Returns the names of those that are listed and not built.
Words order_as_listed(std::vector<CellFile>& cells) {
  Words listed = split_words(read_file(cells.front().module.parent_path() / "cells"));
  std::ranges::stable_sort(cells, {}, [&](const CellFile& cell) {
    return std::ranges::find(listed, cell.module.stem().string());
  });
  for (const CellFile& cell : cells) std::erase(listed, cell.module.stem().string());
  return listed;
}

/// Our cells of the matrix. Beside a user's kernels, those of the default build can stand in.
std::vector<CellFile> built_cells(bool beside_kernels, Words& notes) {
  const std::filesystem::path folder = cell_folder("matrix");
  std::vector<CellFile> cells;
  if (std::filesystem::exists(folder)) cells = find_cells(folder);
  if (cells.empty()) {
    if (!beside_kernels) {
      fail(Exit::unavailable, "{} has no cells of the matrix; {}", folder.string(), how_to_build);
    }
    notes.push_back(fmt::format("our matrix's cells are missing, so the default ones stand in; {}",
                                how_to_build));
    return find_cells();
  }
  if (const Words missing = order_as_listed(cells); !missing.empty()) {
    notes.push_back(fmt::format("{} cells are missing, such as {}; {}", missing.size(), missing[0],
                                how_to_build));
  }
  return cells;
}

/// Ours, and then the user's kernels; with those, only their algorithms unless --algo names one.
std::vector<CellFile> candidate_cells(const Settings& settings, Words& notes) {
  std::vector<CellFile> kernels = kernels_in(settings);
  std::vector<CellFile> cells = built_cells(!kernels.empty(), notes);
  if (kernels.empty()) return cells;
  if (const Words missing = order_as_listed(kernels); !missing.empty()) {
    notes.push_back(fmt::format("{} cells of your kernels are not built, such as {}",
                                missing.size(), missing[0]));
  }
  std::erase_if(cells, [&](const CellFile& cell) {
    return !settings.has("algo") && !std::ranges::contains(kernels, cell.algo, &CellFile::algo);
  });
  cells.append_range(kernels);
  return cells;
}

/// Keeps the cells whose `field` the option `name` lists, if it is given. A row's name stands
/// for that row under each compiler.
void keep_named(std::vector<CellFile>& cells, const Settings& settings, const char* name,
                std::string CellFile::* field) {
  const Words wanted = settings.list(name);
  if (wanted.empty() || std::ranges::contains(wanted, "all")) return;
  const Names present = values_of(cells, field);
  for (const std::string& value : wanted) {
    if (std::ranges::contains(present, value)) continue;
    fail(Exit::unavailable, "--{} is {}, and the cells to choose from have {}{}", name,
         printable(value), fmt::join(present, ", "), suggestion(value, present));
  }
  std::erase_if(cells, [&](const CellFile& cell) {
    return !std::ranges::contains(wanted, cell.*field) &&
           (field != &CellFile::flags || !std::ranges::contains(wanted, cell.row));
  });
}

}  // namespace

MatrixCells::MatrixCells(const Settings& settings) {
  cells_ = candidate_cells(settings, notes_);
  keep_named(cells_, settings, "algo", &CellFile::algo);
  keep_named(cells_, settings, "backend", &CellFile::backend);
  keep_named(cells_, settings, "impl", &CellFile::impl);
  keep_named(cells_, settings, "flags", &CellFile::flags);
  std::erase_if(cells_, [&](const CellFile& cell) {
    std::string note;
    if (const auto feature = cell.missing_feature()) {
      note = fmt::format("skipped the row {}: this processor lacks {}", cell.flags, *feature);
    } else if (const auto reason = cell.backend == "gpu" ? why_no_gpu() : std::nullopt) {
      note = "skipped the device rows: " + *reason;
    }
    if (!note.empty() && !std::ranges::contains(notes_, note)) notes_.push_back(note);
    return !note.empty();
  });
  if (cells_.empty()) fail(Exit::unavailable, "nothing can run: {}", fmt::join(notes_, "; "));
}

std::vector<Heat> MatrixCells::heats(const std::string& algo, bool device,
                                     bool against_itself) const {
  std::vector<Heat> heats;
  for (const CellFile& cell : cells_) {
    if (cell.algo != algo || (cell.backend == "gpu") != device) continue;
    const auto heat = std::ranges::find_if(heats, [&](const Heat& other) {
      const CellFile& first = other[0].cell;
      return std::tie(first.backend, first.impl) == std::tie(cell.backend, cell.impl) &&
             (device || first.flags == cell.flags);
    });
    if (against_itself) {
      heats.push_back({{cell}, {cell}});
    } else if (heat == heats.end()) {
      heats.push_back({{cell}});
    } else {
      heat->push_back({cell});
    }
  }
  std::ranges::stable_partition(heats,
                                [](const Heat& heat) { return heat[0].cell.impl == "tuned"; });
  return heats;
}

}  // namespace assay
