#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "algorithms/kmeans/problem.hpp"
#include "algorithms/team.hpp"
#include "datasets/base/random.hpp"

namespace assay::kmeans {

/// Filters see (value - `centre`) x `scale`. Any frame gives the same labels, and a good one gives
/// few rechecks: this one has the bulk of a sample about the origin, at a norm near 16, whatever
/// the outliers.
template <class T>
class Frame {
 public:
  Frame() = default;
  Frame(const Input<T>& input, int threads) : centre(input.dims) {
    if (input.n == 0) return;
    const size_t count =
        std::clamp<size_t>(lesser(input.n / 32, (4 * input.dims) + 100), median_rows, 4096);
    const Random random(0, 0);
    std::vector<const T*> rows(count);
    for (size_t i = 0; i < count; ++i) {
      rows[i] = input.points + (random.below(i, input.n) * input.dims);
    }
    std::vector<T> column(median_rows);
    for (size_t j = 0; j < input.dims; ++j) {
      for (size_t i = 0; i < median_rows; ++i) column[i] = rows[i][j];
      centre[j] = median(column);
    }
    std::vector<double> squares(count);
#pragma omp parallel for num_threads(threads) if (count * input.dims > parallel_work)
    for (size_t i = 0; i < count; ++i) squares[i] = squared_offset(rows[i]);
    std::vector<double> positive = squares;
    std::erase(positive, 0.0);
    if (positive.empty()) return;

    const double typical = median(positive);
    // Larger scales would tell apart what float64's own squares cannot.
    constexpr int most = sizeof(T) == 4 ? 120 : 470;
    scale = std::ldexp(T{1}, std::clamp(4 - (std::ilogb(typical) / 2), -most, most));
    std::vector<const T*> bulk;
    for (size_t i = 0; i < count; ++i) {
      if (squares[i] <= 16 * typical) bulk.push_back(rows[i]);
    }
    move_to_mean(bulk, threads);
  }

  std::vector<T> centre;
  T scale = 1;  ///< A power of two.

 private:
  static constexpr size_t median_rows = 15;
  static constexpr size_t parallel_work = size_t{1} << 17;

  template <class Value>
  static Value median(std::vector<Value>& values) {
    const auto middle = values.begin() + (std::ssize(values) / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
  }

  [[nodiscard]] double squared_offset(const T* row) const {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < centre.size(); ++j) {
      const double offset = static_cast<double>(row[j]) - centre[j];
      sum += offset * offset;
    }
    return sum;
  }

  /// In many dimensions centroids lie close to the mean, and a filter's error grows with their
  /// distance from the centre; a small sample's median is too rough for that.
  void move_to_mean(const std::vector<const T*>& rows, int threads) {
    const size_t parts =
        rows.size() * centre.size() > parallel_work ? static_cast<size_t>(threads) : 1;
#pragma omp parallel for num_threads(threads) if (parts > 1)
    for (size_t part = 0; part < parts; ++part) {
      const Range columns = share(centre.size(), part, parts);
      std::vector<double> sums(columns.end - columns.begin);
      for (const T* row : rows) {
        for (size_t j = 0; j < sums.size(); ++j) sums[j] += row[columns.begin + j];
      }
      for (size_t j = 0; j < sums.size(); ++j) {
        centre[columns.begin + j] = static_cast<T>(sums[j] / static_cast<double>(rows.size()));
      }
    }
  }
};

}  // namespace assay::kmeans
