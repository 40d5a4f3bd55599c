// Works out from a basket file's first lines how it is written.
#pragma once

#include <span>

#include "datasets/baskets/read.hpp"
#include "datasets/text/columns.hpp"
#include "datasets/text/text_file.hpp"

namespace assay {

enum class BasketFormat : u8 { fimi, baskets, long_rows, onehot };

struct BasketLayout {
  BasketFormat format = BasketFormat::fimi;
  char delimiter = ',';
  u64 header_line = 0;         ///< 0 if there is no header. The data are the lines after it.
  size_t titles = 0;           ///< Lines of prose above the header.
  bool maybe_fimi = true;      ///< No other format was given, so FIMI's comments are skipped.
  char list_mark = 0;          ///< What separates the items within a cell; 0 if a cell is one item.
  bool whole_numbers = false;  ///< The items are numbers, so 2.0 is 2.
  bool blank_baskets = false;  ///< A row of bare delimiters is an empty basket, and no gap.
  std::vector<Column> columns;
  std::vector<size_t> used;  ///< For `long_rows`, the order's columns and then the item's.
  std::vector<std::string> notes;
};

/// Refuses a file that can be read in two ways, naming the option that settles it.
BasketLayout detect_basket_layout(std::span<const NumberedLine> sample,
                                  const BasketOptions& options, const std::string& path);

/// Such as "format long, comma-separated, with a header".
std::string describe(const BasketLayout& layout);

}  // namespace assay
