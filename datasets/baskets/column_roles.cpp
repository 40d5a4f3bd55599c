#include "datasets/baskets/column_roles.hpp"

#include "datasets/baskets/headers.hpp"
#include "datasets/baskets/lists.hpp"
#include "datasets/text/refusals.hpp"

namespace assay {
namespace {

class ColumnRoles {
 public:
  ColumnRoles(BasketLayout& layout, SampleRows rows, const BasketOptions& options,
              const std::string& path)
      : layout_(layout), rows_(rows), options_(options), path_(path) {}

  void assign() {
    name_columns();
    if (layout_.format == long_rows) {
      choose_order_and_item();
    } else {
      choose_items();
    }
    if (layout_.format == baskets || layout_.format == long_rows) find_lists();
    layout_.blank_baskets = layout_.format == onehot && !writes_its_zeros();
    layout_.whole_numbers =
        layout_.format == baskets && std::ranges::all_of(layout_.used, [&](size_t j) {
          return all_in_column(body(), j, whole_number);
        });
  }

 private:
  using enum BasketFormat;

  [[nodiscard]] SampleRows body() const { return rows_.subspan(layout_.header_line > 0 ? 1 : 0); }

  void name_columns() {
    Fields header = layout_.header_line > 0 ? rows_[0].fields : Fields();
    // R writes no name over its row names.
    const auto one_wider = [&](const SampleRow& row) { return row.filled() == header.size() + 1; };
    const bool row_names = layout_.format != baskets && !header.empty() && !body().empty() &&
                           std::ranges::all_of(body(), one_wider);
    if (row_names) header.emplace(header.begin());
    size_t width = std::max(header.size(), rows_[0].fields.size());
    if (layout_.format == baskets) {
      for (const SampleRow& row : rows_) width = std::max(width, row.fields.size());
    }
    require_columns(width, path_);
    header.resize(width);
    for (size_t j = 0; j < width; ++j) {
      const bool named = !header[j].empty();
      layout_.columns.push_back({named ? unescaped(header[j]) : std::to_string(j + 1), named, ""});
    }
  }

  std::vector<size_t> select() {
    return select_columns(layout_.columns, options_.columns, options_.drop, path_);
  }

  void choose_order_and_item() {
    std::vector<size_t>& used = layout_.used;
    used = select();
    if (options_.columns.empty()) {
      SampleRow names;
      for (const Column& column : layout_.columns) {
        names.fields.push_back(
            column.named && column.left_out.empty() ? std::string_view(column.name) : "");
      }
      const LongColumns named = long_columns({&names, 1});
      std::erase_if(used, [&](size_t j) {
        return all_in_column(rows_, j, std::mem_fn(&std::string_view::empty));
      });
      if (named.certain) used = {named.orders[0], named.items[0]};
      if (used.size() == 2 && named.items == std::vector{used[0]}) std::swap(used[0], used[1]);
    }
    if (used.size() < 2 || (used.size() > 2 && options_.columns.empty())) {
      fail(Exit::usage,
           "{}: say which columns hold the order and the item, with --columns ORDER,ITEM (or "
           "A,B,ITEM if two make the order); its columns are {}",
           path_, listed(layout_.columns));
    }
    for (size_t j = 0; j < layout_.columns.size(); ++j) {
      std::string& reason = layout_.columns[j].left_out;
      if (reason.empty() && !std::ranges::contains(used, j)) reason = "neither order nor item";
    }
    std::string key;
    for (const size_t j : std::span(used).first(used.size() - 1))
      key += (key.empty() ? "" : " and ") + printable(layout_.columns[j].name);
    layout_.notes.push_back(fmt::format("baskets from column {}, items from column {}", key,
                                        printable(layout_.columns[used.back()].name)));
  }

  void choose_items() {
    for (size_t j = 0; layout_.header_line > 0 && j < layout_.columns.size(); ++j) {
      if (layout_.format == onehot && is_onehot_label(j)) layout_.columns[j].left_out = "no item";
    }
    if (layout_.header_line > 0 && layout_.format == baskets) {
      const size_t labels = first_item_column(rows_).value_or(
          is_label_name(rows_[0].fields[0]) && rows_[0].filled() > 1 ? 1 : 0);
      for (size_t j = 0; j < labels; ++j) layout_.columns[j].left_out = "no item";
    }
    layout_.used = select();
    if (layout_.used.empty()) fail(Exit::usage, "{} has no column of items to use", path_);
  }

  void find_lists() {
    const bool is_long = layout_.format == long_rows;
    const std::span<const size_t> items =
        std::span(layout_.used).last(is_long ? 1 : layout_.used.size());
    for (const size_t j : items) {
      if (!has_bracketed_lists(rows_.subspan(1), j)) continue;
      if (items.size() > 1) {
        fail(Exit::usage, "{0}: column {1} has a list of items in each cell; say --columns {1}",
             path_, j + 1);
      }
      if (!options_.header && layout_.header_line == 0 && !is_bracketed(rows_[0].cell(j)))
        ask_for_header(path_, rows_[0].line);
      layout_.list_mark = ',';
    }
    const bool row_each = is_long ? values_in(body(), layout_.used[0]).size() == body().size()
                                  : layout_.header_line > 0;
    if (layout_.list_mark == 0 && items.size() == 1 && row_each)
      layout_.list_mark = bare_list_mark(body(), items[0]);
  }

  [[nodiscard]] bool writes_its_zeros() const {
    bool zeros = false;
    for (const SampleRow& row : body()) {
      for (const size_t j : layout_.used) {
        if (row.cell(j).empty()) return false;
        zeros = zeros || parse_flag(row.cell(j)) == false;
      }
    }
    return zeros;
  }

  /// A "ticket" column of 0s and 1s is an item, but an "id" that runs 0, 1 is not.
  [[nodiscard]] bool is_onehot_label(size_t j) const {
    const Column& column = layout_.columns[j];
    if (!column.named)
      return j == 0 || all_in_column(body(), j, std::mem_fn(&std::string_view::empty));
    if (j == 0 && std::ranges::none_of(body(), [](const SampleRow& row) {
          return is_numeric(row.fields[0]) || is_like_flag(row.fields[0]);
        })) {
      return true;
    }
    const auto is_serial = [](auto cell) {
      return whole_number(cell) && parse_number(cell, '.') > 0.0;
    };
    if (j == 0 && body().size() > 3 && values_in(body(), 0).size() == body().size() &&
        all_in_column(body(), 0, is_serial))
      return true;
    if (!is_label_name(column.name)) return false;
    return !all_in_column(body(), j, parse_flag) ||
           (body().size() <= 2 && column.name.size() > 1 && is_id_name(column.name));
  }

  BasketLayout& layout_;
  SampleRows rows_;
  const BasketOptions& options_;
  const std::string& path_;
};

}  // namespace

void assign_columns(BasketLayout& layout, SampleRows rows, const BasketOptions& options,
                    const std::string& path) {
  ColumnRoles(layout, rows, options, path).assign();
}

}  // namespace assay
