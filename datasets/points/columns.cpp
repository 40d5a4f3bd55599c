#include "datasets/points/columns.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {

std::vector<size_t> choose_columns(std::vector<Column>& columns, const ReadOptions& options,
                                   const std::string& path) {
  std::vector<size_t> used = select_columns(columns, options.columns, options.drop, path);
  if (used.empty()) fail(Exit::usage, "{} has no column of numbers to use", path);
  return used;
}

void name_columns(Points& points, const std::vector<Column>& columns,
                  const std::vector<size_t>& used) {
  points.names.clear();
  std::vector<std::string> shown;
  for (const size_t j : used) {
    points.names.push_back(columns[j].name);
    shown.push_back(printable(columns[j].name));
  }
  points.notes.push_back("columns used: " + shortened_list(shown));
  note_left_out(columns, points.notes);
}

}  // namespace assay
