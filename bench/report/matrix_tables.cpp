#include "bench/report/matrix_tables.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "bench/report/matrix_findings.hpp"
#include "bench/report/terminal.hpp"
#include "bench/report/text_table.hpp"

namespace assay {
namespace {

/// A line for each row of one backend and impl. On the host, a pair's two rows share one.
std::vector<MatrixLine> lines_of(const Json& rows, const Json& study, const std::string& backend,
                                 const std::string& impl) {
  std::vector<MatrixLine> lines;
  for (const size_t index : study.at("rows")) {
    const Json& row = rows.at(index);
    if (row.at("backend") != backend || row.at("impl") != impl) continue;
    MatrixLine line{&row};
    for (const Json& pair : study.at("pairs")) {
      if (pair.at("other") == index) line = {&row, &rows.at(pair.at("base").get<size_t>()), &pair};
    }
    if (line.base != nullptr && flags_of(*line.base) == flags_of(row)) lines.pop_back();
    lines.push_back(line);
  }
  return lines;
}

std::string time_of(const Json& row) {
  return row.contains("seconds") ? format_seconds(compute_of(row)) : "failed";
}

std::string compile_time(const Json& row) {
  return fmt::format("{:.1f} s", row.at("cell").at("compile_seconds").get<double>());
}

/// `line`'s columns, where a host line has the .cpp unit beside the .cu.
TextRow columns_of(const MatrixLine& line, bool against_itself) {
  const Json& row = *line.row;
  const bool beside = line.base != nullptr && flags_of(*line.base) == flags_of(row);
  const std::string unit = "." + row.at("cell").value("unit", "");
  TextRow columns{
      flags_of(row) + (against_itself ? " " + unit : ""), "", "", "", "", "", "", "", "", ""};
  const size_t side = beside || unit == ".cu" ? 1 : 0;
  columns[2 + side] = time_of(row);
  columns[7 + side] = compile_time(row);
  if (beside) {
    columns[2] = time_of(*line.base);
    columns[7] = compile_time(*line.base);
  }
  if (line.pair != nullptr) {
    columns[1] = pair_verdict(*line.pair, line.base->at("cell") == row.at("cell"));
    columns[4] = fmt::format("{:.2f}", line.pair->value("ratio", 0.0));
    columns[5] = fmt::format("{:.2f} to {:.2f}", line.pair->value("low", 0.0),
                             line.pair->value("high", 0.0));
  }
  const Json seconds = row.value("seconds", Json::object());
  if (seconds.contains("jit")) columns[6] = format_seconds(seconds.at("jit"));
  columns[9] = fmt::format("{:.0f} kB", row.at("cell").value("code_bytes", 0.0) / 1e3);
  return columns;
}

std::string table_of(const std::vector<MatrixLine>& lines, const std::string& title) {
  const MatrixLine& last = lines.back();
  const bool against_itself = last.base != nullptr && last.base->at("cell") == last.row->at("cell");
  std::vector<TextRow> table{{title, "verdict", ".cpp", ".cu", ".cu/.cpp", "interval", "JIT",
                              ".cpp compiles in", ".cu compiles in", "code"}};
  if (against_itself) {
    std::ranges::copy(TextRow{"first", "second", "ratio"}, table[0].begin() + 2);
  } else if (last.row->at("backend") == "gpu") {
    table[0][4] = "over " + flags_of(*lines[0].row);
  }
  for (const MatrixLine& line : lines) {
    TextRow& columns = table.emplace_back(columns_of(line, against_itself));
    if (against_itself) columns.resize(6);
  }
  return align_columns(without_empty_columns(table), 2) +
         (against_itself ? ""
                         : differences(lines) + shares_of_spread(lines) + changed_answers(lines));
}

}  // namespace

std::string matrix_report(const Json& file) {
  std::string text =
      heading(file, "", "The flag matrix: median compute times, from interleaved processes\n");
  std::vector<std::string> impls{"plain", "library", "tuned"};  // Then a user's own.
  for (const Json& row : file.at("results")) {
    const std::string impl = row.at("impl");
    if (!std::ranges::contains(impls, impl)) impls.push_back(impl);
  }
  for (const Json& study : file.at("matrix")) {
    if (study.at("rows").empty()) continue;
    text +=
        fmt::format("\n{}\n", fmt::join(study.at("notes").get<std::vector<std::string>>(), "\n  "));
    for (const char* backend : {"cpu", "emulated", "gpu"}) {
      for (const std::string& impl : impls) {
        const std::vector<MatrixLine> lines = lines_of(file.at("results"), study, backend, impl);
        if (!lines.empty()) text += "\n" + table_of(lines, fmt::format("{} {}", backend, impl));
      }
    }
  }
  return text;
}

}  // namespace assay
