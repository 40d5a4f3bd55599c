#pragma once

#include "datasets/points/points.hpp"

namespace assay {

/// Coordinates uniform on [0, 1).
Points uniform_points(size_t n, size_t dims, Dtype dtype, u64 seed, const Ranks& ranks = alone);

/// Rows drawn in random order from `blobs` bells of unit variance, whose centres are uniform on
/// [-10, 10) in each column.
Points blob_points(size_t n, size_t dims, size_t blobs, Dtype dtype, u64 seed,
                   const Ranks& ranks = alone);

}  // namespace assay
