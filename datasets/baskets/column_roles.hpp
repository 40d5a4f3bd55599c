// Which columns of a delimited basket file hold orders and items, and how their cells are written.
#pragma once

#include "datasets/baskets/layout.hpp"
#include "datasets/baskets/sample.hpp"

namespace assay {

/// Completes a `layout` that has its format and header. `rows` are those after the titles.
void assign_columns(BasketLayout& layout, SampleRows rows, const BasketOptions& options,
                    const std::string& path);

}  // namespace assay
