// Works out from a basket file's first lines how it is written.
#pragma once

#include <span>

#include "datasets/baskets/read.hpp"
#include "datasets/text/columns.hpp"
#include "datasets/text/records.hpp"

namespace assay {

enum class BasketFormat : u8 { fimi, baskets, long_rows, onehot };

struct BasketLayout {
  BasketFormat format = BasketFormat::fimi;
  char delimiter = ',';
  u64 header_line = 0;  ///< 0 if there is no header. The data are the lines after it.
  size_t titles = 0;    ///< Lines of prose above the header.
  std::vector<Column> columns;
  std::vector<size_t> used;  ///< For `long_rows`, the order's column and then the item's.
  std::vector<std::string> notes;
};

/// Refuses a file that can be read in two ways, naming the option that settles it.
BasketLayout detect_basket_layout(std::span<const NumberedLine> sample,
                                  const BasketOptions& options, const std::string& path);

/// Such as "format long, comma-separated, with a header".
std::string describe(const BasketLayout& layout);

}  // namespace assay
