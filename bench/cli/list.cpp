#include <fmt/format.h>

#include "bench/cli/commands.hpp"
#include "bench/cli/selection.hpp"
#include "bench/cli/suite_file.hpp"
#include "bench/measure/cells.hpp"
#include "bench/measure/machine.hpp"
#include "bench/report/text_table.hpp"

namespace assay {
namespace {

std::string availability(const CellFile& cell, const std::vector<CellFile>& cells) {
  if (const auto feature = cell.missing_feature()) return "this processor lacks " + *feature;
  if (cell.backend == "gpu" && why_no_gpu()) return "no GPU here";
  const auto best = best_cell(cells, cell.algo, cell.backend, cell.impl);
  return best && best->module == cell.module ? "default" : "";
}

}  // namespace

Exit list_command(const Settings& settings) {
  std::vector<TextRow> algorithms;
  for (const Algorithm& algorithm : catalog()) {
    algorithms.push_back({"", algorithm.name, algorithm.summary});
  }
  std::vector<TextRow> suites;
  for (const std::string& name : suite_names())
    suites.push_back({"", name, read_suite(name).summary});
  const std::vector<CellFile> cells = cells_in(settings);
  std::vector<TextRow> table{{"", "algo", "backend", "impl", "unit", "flags"}};
  for (const CellFile& cell : cells) {
    table.push_back(
        {"", cell.algo, cell.backend, cell.impl, cell.unit, cell.flags, availability(cell, cells)});
  }
  fmt::print("Algorithms\n{}\nSuites\n{}\nCells\n{}", align_columns(algorithms, 3),
             align_columns(suites, 3), align_columns(table, 7));
  return Exit::ok;
}

}  // namespace assay
