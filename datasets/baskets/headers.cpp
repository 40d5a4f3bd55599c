#include "datasets/baskets/headers.hpp"

#include <charconv>
#include <set>
#include <utility>

#include "datasets/text/columns.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr std::array order_words{"order",    "transaction", "transactions", "trans",   "txn",
                                 "tx",       "t",           "basket",       "invoice", "receipt",
                                 "bill",     "cart",        "ticket",       "session", "sale",
                                 "purchase", "visit"};
/// These define a basket only if the table has nothing else, such as a date, that could.
constexpr std::array owner_words{"", "customer", "member", "user", "client"};
constexpr std::array item_words{"item", "items", "product",     "products", "article",
                                "sku",  "stock", "description", "barcode"};

/// Whether `name` is one of `words`, in any case, perhaps with an ending such as "_id".
bool is_named(std::string_view name, std::span<const char* const> words) {
  constexpr std::array endings{"",       "id",  "no",   "nr",   "num",
                               "number", "key", "code", "name", "description"};
  std::string plain = lowered(name);
  std::erase_if(plain, [](char c) { return std::string_view(" _-.#").contains(c); });
  if (plain.size() < 2) return false;
  return std::ranges::any_of(words, [&](std::string_view word) {
    return plain.starts_with(word) && std::ranges::contains(endings, plain.substr(word.size()));
  });
}

bool repeats_a_flag(const SampleRow& row) {
  size_t counts[2] = {};
  for (const std::string_view cell : row.fields) {
    const std::optional<bool> flag = parse_flag(cell);
    if (flag && !cell.empty()) ++counts[*flag ? 1 : 0];
  }
  return std::max(counts[0], counts[1]) > 1;
}

struct CellCounts {
  size_t flags = 0;
  size_t others = 0;  ///< Not in the first column, which may hold labels.
};

/// Stops early where flags are plainly rare.
CellCounts count_cells(SampleRows rows) {
  CellCounts counts;
  for (const SampleRow& row : rows) {
    for (size_t j = 0; j < row.fields.size(); ++j) {
      const bool flag = is_like_flag(row.fields[j]);
      counts.flags += flag && !row.fields[j].empty() ? 1U : 0U;
      counts.others += !flag && j > 0 ? 1U : 0U;
    }
    if (counts.others > 100 && counts.others > 10 * counts.flags) break;
  }
  return counts;
}

}  // namespace

bool first_row_recurs(SampleRows rows) {
  const std::set<std::string_view> names(rows[0].fields.begin(), rows[0].fields.end());
  return !all_cells(rows.subspan(1), [&](std::string_view cell) { return !names.contains(cell); });
}

LongColumns long_columns(SampleRows rows) {
  LongColumns found;
  std::vector<size_t> owners;
  const Fields& names = rows[0].fields;
  for (size_t j = 0; j < names.size(); ++j) {
    if (is_named(names[j], order_words)) found.orders.push_back(j);
    if (is_named(names[j], owner_words)) owners.push_back(j);
    if (is_named(names[j], item_words)) found.items.push_back(j);
  }
  const bool by_owner = found.orders.empty();
  if (by_owner) found.orders = owners;
  found.certain =
      found.orders.size() == 1 && found.items.size() == 1 && (!by_owner || rows[0].filled() == 2);
  return found;
}

bool is_long_header(SampleRows rows) {
  const LongColumns named = long_columns(rows);
  return !named.orders.empty() && !named.items.empty() && !first_row_recurs(rows);
}

bool is_label_name(std::string_view name) {
  return name.empty() || is_id_name(std::string(name)) || is_named(name, order_words) ||
         is_named(name, owner_words);
}

NumberedName numbered_name(std::string_view name) {
  const size_t digits = name.find_last_not_of("0123456789") + 1;
  u64 number = 0;
  if (std::from_chars(name.begin() + digits, name.end(), number).ec != std::errc())
    return {name, std::nullopt};
  return {name.substr(0, digits), number};
}

std::optional<size_t> first_item_column(SampleRows rows) {
  const SampleRow& top = rows[0];
  const SampleRows body = rows.subspan(1);
  if (body.empty()) return std::nullopt;
  if (top.filled() == 1 && is_named(top.fields[0], item_words) && !first_row_recurs(rows)) return 0;
  size_t end = top.fields.size();
  while (top.fields[end - 1].empty()) --end;
  const NumberedName last = numbered_name(top.fields[end - 1]);
  if (!last.number || *last.number > end) return std::nullopt;
  size_t first = end - 1;
  u64 lowest = *last.number;
  for (; first > 0 && lowest > 0; --first, --lowest) {
    const NumberedName name = numbered_name(top.fields[first - 1]);
    if (name.stem != last.stem || name.number != lowest - 1) break;
  }
  if (end - first < 2 || lowest > 1 || first > 2) return std::nullopt;
  const auto unlike_the_names = [&](std::string_view cell) {
    const NumberedName name = numbered_name(cell);
    return !name.number || name.stem != last.stem;
  };
  for (size_t j = first; j < end; ++j) {
    if (!all_in_column(body, j, unlike_the_names)) return std::nullopt;
  }
  return first;
}

bool is_like_flag(std::string_view cell) {
  return parse_flag(cell).has_value() || lowered(cell) == "na" || lowered(cell) == "nan";
}

bool is_onehot(SampleRows rows, char delimiter) {
  const SampleRow& top = rows[0];
  const SampleRows body = rows.subspan(1);
  const auto [flags, others] = count_cells(body);
  if (flags <= others || flags * 4 < body.size()) return false;
  // R writes no name over its row names.
  const bool all_even = std::ranges::all_of(
      body, [&](const SampleRow& row) { return row.fields.size() - top.fields.size() <= 1; });
  if (all_cells(rows.first(1), is_numeric)) {
    // Items may be named by numbers, but so may baskets hold the items 0 and 1.
    const bool wide = top.fields.size() > (delimiter == blanks ? 2U : 1U);
    const bool repeats = wide && flags > 4 * others && std::ranges::any_of(body, repeats_a_flag);
    return all_even && !repeats_a_flag(top) && (repeats || !all_cells(body, is_numeric));
  }
  // Items may be named by letters such as t and y.
  if (all_cells(body,
                [](std::string_view cell) { return cell.size() == 1 && !is_numeric(cell); })) {
    return all_even && top.fields.size() > 1 && all_cells(body, is_like_flag) &&
           !first_row_recurs(rows);
  }
  return all_even || delimiter != blanks;
}

bool is_quantity_table(SampleRows rows) {
  const Fields& top = rows[0].fields;
  if (top.size() < 3 || is_numeric(top[0]) || !has_width(rows, top.size())) return false;
  if (!is_label_name(top[0]) && is_numeric(top[1])) return false;
  size_t absent = 0;
  for (const SampleRow& row : rows.subspan(1)) {
    size_t gaps = 0;  // Those at the end of a row may be padding.
    for (const std::string_view cell : std::span(row.fields).subspan(1)) {
      if (cell.empty()) {
        ++gaps;
        continue;
      }
      const std::optional<double> number = parse_number(cell, '.');
      if (!number) return false;
      absent += std::exchange(gaps, 0) + (*number == 0 ? 1U : 0U);
    }
  }
  return absent * 8 > (rows.size() - 1) * top.size();
}

bool repeats_orders(SampleRows rows) {
  const std::vector<size_t> orders = long_columns(rows).orders;
  const SampleRows body = rows.subspan(1);
  const auto is_numbered = [](auto cell) { return numbered_name(cell).number.has_value(); };
  // Two columns are read with no question asked, the first as the order.
  return !orders.empty() && rows[0].filled() > (orders[0] == 0 ? 1U : 2U) &&
         has_width(rows, rows[0].fields.size()) && all_in_column(body, orders[0], is_numbered) &&
         values_in(body, orders[0]).size() < body.size();
}

}  // namespace assay
