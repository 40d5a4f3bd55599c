#include "tests/support/kmeans_case.hpp"

#include <numeric>

#include "algorithms/kmeans/reference.hpp"
#include "algorithms/kmeans/verify.hpp"

namespace assay::test {
namespace {

Points tabulate(size_t n, size_t dims, Dtype dtype,
                const std::function<double(size_t, size_t)>& value) {
  Points points = Points::allocate({0, n}, n, dims, dtype);
  with_type(dtype, [&]<class T>(T) {
    const std::span<T> values = points.values.as<T>();
#pragma omp parallel for if (n > 100'000)
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < dims; ++j) values[(i * dims) + j] = static_cast<T>(value(i, j));
    }
  });
  return points;
}

template <class T>
Clustering lloyd(const kmeans::Input<T>& input) {
  const kmeans::Reference<T> reference{input};
  std::vector<u32> rows(input.n);
  std::iota(rows.begin(), rows.end(), 0U);
  Clustering result;
  result.centroids.assign(input.start, input.start + (input.k * input.dims));
  const auto assign = [&] {
    std::vector<u32> labels;
    for (const auto& found : reference.assign(result.centroids.data(), rows)) {
      labels.push_back(found.label);
    }
    return std::exchange(result.labels, labels) != labels;
  };
  kmeans::Summary& summary = result.summary;
  while (summary.rounds < input.rounds && summary.converged_at == 0) {
    ++summary.rounds;
    if (!assign()) summary.converged_at = summary.rounds;
    result.centroids = reference.means(result.labels.data(), result.centroids.data());
  }
  assign();
  summary.inertia = reference.inertia(result.labels.data(), result.centroids.data());
  return result;
}

}  // namespace

KmeansCase::KmeansCase(Points points, size_t k, u32 rounds)
    : points_(std::move(points)),
      problem_{points_.n, points_.dims, k, points_.dtype, rounds, true, {1, 2, 3}} {
  with_type(points_.dtype, [&]<class T>(T) {
    const std::span<T> first = points_.values.as<T>().first(k * points_.dims);
    start_.assign(first.begin(), first.end());
  });
}

KmeansCase::KmeansCase(size_t n, size_t dims, size_t k, Dtype dtype,
                       const std::function<double(size_t, size_t)>& value, u32 rounds)
    : KmeansCase(tabulate(n, dims, dtype, value), k, rounds) {}

KmeansCase::KmeansCase(const std::vector<double>& values, std::vector<double> start, Dtype dtype)
    : KmeansCase(values.size(), 1, start.size(), dtype,
                 [&](size_t i, size_t) { return values[i]; }) {
  start_ = std::move(start);
}

std::array<ConstBytes, 3> KmeansCase::inputs() const {
  return {std::as_bytes(std::span(&problem_, 1)), points_.values.bytes(),
          std::as_bytes(std::span(start_))};
}

Clustering KmeansCase::run(const CellFile& cell, int threads) const {
  std::vector evidence(kmeans::recorded_rounds * round_size(problem_), std::byte{0xff});
  const std::vector bytes = run_cell(cell, inputs(), answer_size(problem_), evidence, threads);
  const kmeans::Answer answer(problem_, ConstBytes(bytes));
  return {{answer.labels, answer.labels + problem_.n},
          {answer.centroids, answer.centroids + start_.size()},
          *answer.summary,
          kmeans::verify(inputs(), bytes, evidence, 1)};
}

Clustering KmeansCase::reference() const {
  return with_type(problem_.dtype, [&]<class T>(T) { return lloyd(kmeans::Input<T>(inputs())); });
}

Clustering KmeansCase::expect_exact(const CellFile& cell) const {
  Clustering right = reference();
  for (const int threads : cell.backend == "gpu" ? std::vector{2} : std::vector{1, 2, 16}) {
    SCOPED_TRACE(testing::Message()
                 << problem_.n << " x " << problem_.dims << " " << name_of(problem_.dtype) << ", k "
                 << problem_.k << ", threads " << threads);
    const Clustering found = run(cell, threads);
    EXPECT_EQ(found.verdict.status, Status::exact) << found.verdict.reason;
    EXPECT_TRUE(found.labels == right.labels);
    EXPECT_TRUE(found.centroids == right.centroids);
    EXPECT_EQ(found.summary.rounds, right.summary.rounds);
    EXPECT_EQ(found.summary.converged_at, right.summary.converged_at);
    EXPECT_EQ(found.summary.inertia, right.summary.inertia);
  }
  return right;
}

}  // namespace assay::test
