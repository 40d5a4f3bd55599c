#pragma once

#include "algorithms/algorithm.hpp"

namespace assay::itemsets {

Algorithm algorithm();

}  // namespace assay::itemsets
