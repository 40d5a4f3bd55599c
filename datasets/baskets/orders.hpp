#pragma once

#include "datasets/baskets/builder.hpp"
#include "datasets/baskets/layout.hpp"

namespace assay {

/// Reads the `long` format. `asked` says that the user chose it.
void read_orders(TextFile& file, const BasketLayout& layout, bool asked, BasketBuilder& builder);

}  // namespace assay
