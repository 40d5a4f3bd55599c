#pragma once

#include <functional>

#include "algorithms/kmeans/problem.hpp"
#include "datasets/points/points.hpp"
#include "tests/support/support.hpp"

namespace assay::test {

struct Clustering {
  std::vector<u32> labels;
  std::vector<double> centroids;
  kmeans::Summary summary{};
  Verdict verdict;
};

/// A k-means problem that a test can give to a cell and to the reference.
class KmeansCase {
 public:
  /// Starts from the first `k` rows, and runs until no label changes or for `rounds`.
  KmeansCase(Points points, size_t k, u32 rounds = 300);
  KmeansCase(size_t n, size_t dims, size_t k, Dtype dtype,
             const std::function<double(size_t row, size_t column)>& value, u32 rounds = 300);
  /// One column.
  KmeansCase(const std::vector<double>& values, std::vector<double> start, Dtype dtype);

  [[nodiscard]] Clustering run(const CellFile& cell, int threads = 2) const;
  [[nodiscard]] Clustering reference() const;
  /// Expects the reference's answer from `cell`, bit for bit, at 1, 2 and 16 threads.
  Clustering expect_exact(const CellFile& cell) const;  // NOLINT(*-nodiscard)

 private:
  [[nodiscard]] std::array<ConstBytes, 3> inputs() const;

  Points points_;
  kmeans::Problem problem_;
  std::vector<double> start_;
};

}  // namespace assay::test
