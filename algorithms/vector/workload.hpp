#pragma once

#include "algorithms/algorithm.hpp"

namespace assay::vectors {

Algorithm algorithm();

}  // namespace assay::vectors
