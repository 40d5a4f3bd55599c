#pragma once

#include <vector>

#include "algorithms/cell.hpp"
#include "datasets/points/points.hpp"

namespace assay::kmeans {

/// The rows that greedy k-means++ picks: the same on any processor, at any thread count.
std::vector<size_t> greedy_seeds(const Points& points, size_t k, u64 seed, Progress& progress);

}  // namespace assay::kmeans
