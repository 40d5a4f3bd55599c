#pragma once

#include <vector>

#include "algorithms/cell.hpp"
#include "datasets/points/points.hpp"

namespace assay::kmeans {

/// The values of the rows that greedy k-means++ picks: the same on any processor, with any number
/// of threads and ranks.
std::vector<double> greedy_seeds(const Points& points, size_t k, u64 seed, Progress& progress,
                                 const Ranks& ranks = alone);

}  // namespace assay::kmeans
