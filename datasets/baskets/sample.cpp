#include "datasets/baskets/sample.hpp"

#include "datasets/base/fail.hpp"
#include "datasets/baskets/fimi.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

/// How well a delimiter fits the sample.
struct Fit {
  Delimiter delimiter;
  size_t cut = 0;    ///< Rows that it cuts.
  bool even = true;  ///< It cuts all rows into the same number of fields.
};

Fit fit_of(std::span<const NumberedLine> sample, Delimiter delimiter) {
  Fit fit{delimiter};
  Fields fields;
  size_t width = 0;
  for (const NumberedLine& line : sample) {
    if (is_fimi_comment(line.text)) continue;
    const bool cuts = line.text.contains(delimiter.mark) &&
                      split(line.text, delimiter.mark, fields) && fields.size() > 1;
    if (cuts && fit.cut++ == 0) width = fields.size();
    fit.even = fit.even && cuts && fields.size() == width;
  }
  return fit;
}

[[noreturn]] void refuse(const std::string& path, std::string_view one, std::string_view other) {
  fail(Exit::usage,
       "{0}: {1}s or {2}s could separate its items; say --delimiter {1} or --delimiter {2}", path,
       one, other);
}

}  // namespace

size_t clear_missing(Fields& fields) {
  size_t count = 0;
  for (std::string_view& cell : fields) {
    if (cell != "NA" || *std::to_address(cell.end()) == '"') continue;
    cell = {};
    ++count;
  }
  return count;
}

std::vector<SampleRow> cut_rows(std::span<const NumberedLine> sample, char delimiter,
                                bool maybe_fimi) {
  std::vector<SampleRow> rows;
  Fields fields;
  for (const NumberedLine& line : sample) {
    if (is_table_comment(line.text, delimiter, maybe_fimi) || !split(line.text, delimiter, fields))
      continue;
    clear_missing(fields);
    SampleRow row{line.number, fields};
    if (row.filled() > 0) rows.push_back(std::move(row));
  }
  return rows;
}

char find_delimiter(std::span<const NumberedLine> sample, const std::string& path) {
  std::vector<Fit> fits;
  for (const Delimiter& delimiter : delimiters) {
    if (delimiter.mark != blanks) fits.push_back(fit_of(sample, delimiter));
  }
  std::ranges::stable_sort(fits, std::greater(),
                           [](const Fit& fit) { return std::pair(fit.cut, fit.even); });
  const Fit& best = fits[0];
  const auto is_list = [](const NumberedLine& line) {
    return line.text.starts_with("\"{") || line.text.starts_with("\"[");
  };
  if (best.cut == 0) return std::ranges::any_of(sample, is_list) ? ',' : blanks;
  const bool tab = best.delimiter.mark == '\t';
  if (tab) {
    // Numbers may have both tabs and spaces between them.
    const auto spaced = [](std::string_view cell) { return cell.contains(' '); };
    if (!all_cells(cut_rows(sample, '\t', true), std::not_fn(spaced)) &&
        all_cells(cut_rows(sample, blanks, true), is_numeric)) {
      return blanks;
    }
  }
  if (fits[1].cut * 4 > best.cut * 3 && !tab && (!best.even || fits[1].even)) {
    refuse(path, best.delimiter.name, fits[1].delimiter.name);
  }
  if (fit_of(sample, delimiters.back()).cut > best.cut * 5) {
    refuse(path, best.delimiter.name, delimiters.back().name);
  }
  return best.delimiter.mark;
}

bool is_table_comment(std::string_view record, char delimiter, bool maybe_fimi) {
  // A FIMI file may have tabs for blanks.
  const bool untabbed = delimiter == '\t' && !record.contains('\t');
  if (maybe_fimi && (delimiter == blanks || untabbed)) return is_fimi_comment(record);
  // The second is a spreadsheet's hint at the delimiter.
  return is_comment(record, true) || (record.size() == 5 && record.starts_with("sep="));
}

std::optional<bool> parse_flag(std::string_view cell) {
  if (cell.empty() || cell == "0" || cell == "0.0" || cell == "False" || cell == "FALSE")
    return false;
  if (cell == "1" || cell == "1.0" || cell == "True" || cell == "TRUE") return true;
  const std::string word = lowered(cell);
  using Marks = std::initializer_list<std::string_view>;
  if (std::ranges::contains(Marks{"true", "t", "yes", "y"}, word)) return true;
  if (std::ranges::contains(Marks{"false", "f", "no", "n", "?"}, word)) return false;
  // "1,000" may be a thousand.
  const std::optional<double> number =
      parse_number(cell, cell.size() < 5 && cell.find(',') == 1 ? ',' : '.');
  if (number == 0.0 || number == 1.0) return number == 1.0;
  return std::nullopt;
}

bool is_numeric(std::string_view cell) { return parse_number(cell, '.').has_value(); }

std::optional<std::string_view> whole_number(std::string_view cell) {
  if (cell.size() > 2 && cell.ends_with(".0")) cell.remove_suffix(2);
  if (cell.find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
  return cell;
}

std::set<std::string_view> values_in(SampleRows rows, size_t j) {
  std::set<std::string_view> values;
  for (const SampleRow& row : rows) values.insert(row.cell(j));
  return values;
}

bool has_width(SampleRows rows, size_t width) {
  return std::ranges::all_of(rows,
                             [&](const SampleRow& row) { return row.fields.size() == width; });
}

}  // namespace assay
