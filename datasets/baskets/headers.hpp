// What the first of some rows says about a basket file, if it is a header.
#pragma once

#include "datasets/baskets/sample.hpp"

namespace assay {

/// Whether a cell of the first row appears again below, as a header's would not.
bool first_row_recurs(SampleRows rows);

/// The columns whose names suggest an order, and those that suggest an item.
struct LongColumns {
  std::vector<size_t> orders;
  std::vector<size_t> items;
  bool certain = false;  ///< There is one of each, and no other column could define a basket.
};
LongColumns long_columns(SampleRows rows);

/// Whether the first row names both an order and an item.
bool is_long_header(SampleRows rows);

/// Whether a column of this name labels baskets, and so is no item.
bool is_label_name(std::string_view name);

/// For a header such as "Item 1,Item 2", "id,0,1,2" or "items", its first column of items.
std::optional<size_t> first_item_column(SampleRows rows);

/// Wider than `parse_flag`, so that a table of other marks is refused and not read as names.
bool is_like_flag(std::string_view cell);

/// Whether most cells below the first row say yes or no, and that row could name them.
bool is_onehot(SampleRows rows, char delimiter);

/// Whether the cells below the first row are numbers with many zeros or gaps, as in a pivot table.
bool is_quantity_table(SampleRows rows);

/// Whether the first row names a table's column of orders, and their numbers repeat below it.
bool repeats_orders(SampleRows rows);

/// A name such as "Item 12", in its two parts.
struct NumberedName {
  std::string_view stem;
  std::optional<u64> number;
};
NumberedName numbered_name(std::string_view name);

}  // namespace assay
