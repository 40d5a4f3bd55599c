#pragma once

#include "datasets/baskets/baskets.hpp"

namespace assay::itemsets {

/// A line of item numbers for each basket, which other miners can read.
void write_fimi(const std::string& path, const Baskets& baskets);

}  // namespace assay::itemsets
