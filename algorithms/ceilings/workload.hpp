#pragma once

#include "algorithms/algorithm.hpp"

namespace assay::ceilings {

/// It runs as an algorithm does, and its answer is the rates. It is not in the catalog.
const Algorithm& algorithm();

}  // namespace assay::ceilings
