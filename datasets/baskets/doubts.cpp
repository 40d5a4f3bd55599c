#include "datasets/baskets/doubts.hpp"

#include <set>

#include "datasets/baskets/headers.hpp"
#include "datasets/text/refusals.hpp"

namespace assay {
namespace {

/// A pattern in fewer rows may be chance.
constexpr size_t many_rows = 20;
constexpr size_t widest_long_table = 12;

/// Whether nearly all rows have as many filled cells as the first, and those are two or more.
bool is_full_table(SampleRows rows) {
  const size_t width = rows[0].filled();
  const auto full = static_cast<size_t>(std::ranges::count(rows, width, &SampleRow::filled));
  return rows.size() > 1 && width > 1 && full * 10 > rows.size() * 9;
}

bool could_be_long(SampleRows rows, char delimiter) {
  const size_t width = rows[0].filled();
  if (!is_full_table(rows) || width > widest_long_table) return false;
  const std::set<std::string_view> orders = values_in(rows, 0);
  if (orders.size() == 1) return false;
  if (delimiter == blanks) {
    size_t runs = 1;
    for (size_t i = 1; i < rows.size(); ++i)
      runs += rows[i].cell(0) != rows[i - 1].cell(0) ? 1U : 0U;
    return rows.size() >= many_rows && width <= 3 && runs == orders.size() && runs >= 5 &&
           runs < rows.size() &&
           std::ranges::adjacent_find(rows, {}, &SampleRow::fields) == rows.end();
  }
  const bool numbered = all_in_column(rows.subspan(1), 0, [](std::string_view cell) {
    return numbered_name(cell).number.has_value();
  });
  const bool apart =
      all_in_column(rows, 1, [&](std::string_view cell) { return !orders.contains(cell); });
  if (rows.size() >= many_rows) return apart || numbered;
  return orders.size() < rows.size() && (width == 2 ? apart || numbered : apart && numbered);
}

bool is_bare_matrix(SampleRows rows) {
  return rows[0].fields.size() > 2 && has_width(rows, rows[0].fields.size()) &&
         all_cells(rows, [](std::string_view cell) { return parse_flag(cell).has_value(); }) &&
         !all_cells(rows, [&](std::string_view cell) { return cell == rows[0].fields[0]; });
}

bool is_quoted_lists(SampleRows rows) {
  const auto lists = std::ranges::count_if(rows, [](const SampleRow& row) {
    return row.fields[0].find_first_of(",;|") != std::string::npos;
  });
  return has_width(rows, 1) && static_cast<size_t>(lists) * 2 > rows.size();
}

bool has_word_above_numbers(SampleRows rows) {
  for (size_t j = 0; j < rows[0].fields.size(); ++j) {
    const std::string_view name = rows[0].fields[j];
    if (!name.empty() && !is_numeric(name) && all_in_column(rows.subspan(1), j, is_numeric))
      return true;
  }
  return false;
}

/// Whether the first row is "0,1,2" and as wide as all others, as pandas writes it.
bool is_counted_header(SampleRows rows) {
  const Fields& top = rows[0].fields;
  const size_t first = top[0].empty() ? 1 : 0;
  for (size_t j = first; j < top.size(); ++j) {
    if (top[j] != std::to_string(j - first)) return false;
  }
  return top.size() > 1 && has_width(rows, top.size()) &&
         std::ranges::count(rows, top, &SampleRow::fields) == 1;
}

}  // namespace

void refuse_other_formats(SampleRows rows, char delimiter, const std::string& path) {
  const char* const plain = delimiter == blanks ? "fimi" : "baskets";
  if (is_bare_matrix(rows)) {
    fail(Exit::usage,
         "{} could be a 0/1 table with no header; say --format onehot --header no, or --format {}",
         path, plain);
  }
  if (could_be_long(rows, delimiter)) {
    fail(Exit::usage,
         "{} could have a basket on each line, or an order and an item; say --format {}, or "
         "--format long --columns ORDER,ITEM",
         path, plain);
  }
  if (is_quoted_lists(rows)) {
    fail(Exit::usage,
         "{} has whole lines in quotes; remove the quotes, or say --format baskets if each is one "
         "item",
         path);
  }
}

void refuse_possible_header(SampleRows rows, char delimiter, const std::string& path) {
  if (rows.size() < 2) return;
  if (delimiter != blanks && is_counted_header(rows)) ask_for_header(path, rows[0].line);
  if (rows.size() < 4 || all_cells(rows.first(1), is_numeric) || first_row_recurs(rows)) return;
  const bool table = delimiter != blanks && is_full_table(rows) && rows.size() >= many_rows &&
                     values_in(rows, 1).size() * 4 < rows.size();
  if (table || has_word_above_numbers(rows)) ask_for_header(path, rows[0].line);
}

bool stand_apart(SampleRows rows, size_t count) {
  const SampleRows rest = rows.subspan(count);
  return rest.size() > 2 && rest[0].line > rows[0].line + count &&
         rest.back().line - rest[0].line < rest.size() + 1 && !first_row_recurs(rows);
}

bool starts_with_labels(SampleRows rows) {
  const NumberedName first = numbered_name(rows[0].fields[0]);
  if (!first.number || rows.size() < 3) return false;
  bool items_alike = false;
  for (size_t i = 0; i < rows.size(); ++i) {
    const NumberedName name = numbered_name(rows[i].fields[0]);
    if (name.stem != first.stem || name.number != *first.number + i) return false;
    items_alike = items_alike || numbered_name(rows[i].fields.back()).stem == first.stem;
  }
  return !has_width(rows, 1) && (rows.size() >= many_rows || !items_alike);
}

bool is_bare_long(SampleRows rows) {
  return has_width(rows, 2) && all_in_column(rows, 0, is_numeric) &&
         all_in_column(rows, 1, std::not_fn(is_numeric)) &&
         values_in(rows, 0).size() < rows.size() && values_in(rows, 0).size() > 1;
}

}  // namespace assay
