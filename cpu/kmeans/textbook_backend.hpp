// Lloyd's round as the textbook has it: label every point, sum every cluster, divide.
#pragma once

#include <numeric>
#include <vector>

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/textbook.hpp"
#include "cpu/kmeans/host_state.hpp"

namespace assay::kmeans {

/// `Assign` labels a run of rows: `Assign{}(input, centroids in T, rows, labels)`.
template <class T, class Assign>
class TextbookBackend : public HostState<T> {
  using Base = HostState<T>;
  using Base::input, Base::labels, Base::centroids, Base::threads;

 public:
  TextbookBackend(const Input<T>& problem, const Job& job)
      : Base(problem, job.threads),
        rounded_(input.k * input.dims),
        spare_(input.n, threads),
        table_size_(round_up(input.k * (input.dims + 1), 8)),
        tables_(table_size_ * static_cast<size_t>(threads), threads) {}

  void prepare() { this->forget_labels(); }

  void step(u32 round) {
    assign();
    if (!std::equal(labels.data(), labels.data() + input.n, spare_.data())) this->moved_in = round;
    for_each_share(threads, input.n,
                   [&](Range rows, size_t part) { sum(rows, &tables_[part * table_size_]); });
#pragma omp parallel for num_threads(threads)
    for (size_t c = 0; c < input.k; ++c) divide(c);
  }

  double finish() {
    assign();
    std::vector<double> parts(static_cast<size_t>(threads));
    for_each_share(threads, input.n, [&](Range rows, size_t part) {
      double sum = 0;
      for (size_t i = rows.begin; i < rows.end; ++i) {
        sum += distance(input.point(i), this->centroid(labels[i]), input.dims);
      }
      parts[part] = sum;
    });
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  }

 private:
  /// Leaves the labels that it replaces in `spare_`.
  void assign() {
    for (size_t at = 0; at < input.k * input.dims; ++at)
      rounded_[at] = static_cast<T>(centroids[at]);
    for_each_share(threads, input.n, [&](Range rows, size_t) {
      Assign{}(input, rounded_.data(), rows, spare_.data());
    });
    std::swap(labels, spare_);
  }

  /// A table has a row for each cluster: its sums, then its count.
  void sum(Range rows, double* table) const {
    const size_t dims = input.dims;
    std::fill_n(table, table_size_, 0.0);
    for (size_t i = rows.begin; i < rows.end; ++i) {
      double* row = table + (labels[i] * (dims + 1));
      for (size_t j = 0; j < dims; ++j) row[j] += input.point(i)[j];
      row[dims] += 1;
    }
  }

  void divide(size_t c) {
    const size_t dims = input.dims;
    double* row = &tables_[c * (dims + 1)];
    for (size_t part = 1; part < static_cast<size_t>(threads); ++part) {
      for (size_t j = 0; j <= dims; ++j) row[j] += row[(part * table_size_) + j];
    }
    double* centroid = this->centroid(c);
    for (size_t j = 0; j < dims; ++j) centroid[j] = textbook_mean(row[j], row[dims], centroid[j]);
  }

  cpu::Buffer<T> rounded_;
  cpu::Buffer<u32> spare_;
  size_t table_size_;
  cpu::Buffer<double> tables_;  ///< One for each thread.
};

}  // namespace assay::kmeans
