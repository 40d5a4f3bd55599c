#pragma once

#include "algorithms/algorithm.hpp"

namespace assay::kmeans {

Algorithm algorithm();

}  // namespace assay::kmeans
