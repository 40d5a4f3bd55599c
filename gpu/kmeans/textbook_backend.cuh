// Lloyd's round as the textbook has it, on Thrust: label every point, sum every cluster, divide.
#pragma once

#include <thrust/copy.h>
#include <thrust/equal.h>
#include <thrust/fill.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/transform_reduce.h>

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/textbook.hpp"
#include "gpu/thrust_system.cuh"

namespace assay::kmeans {

using gpu::for_each_index, gpu::raw;

/// For each coordinate of each point. A cluster's row is its sums, then its count.
template <class T>
struct AddToCluster {
  const T* points;
  const u32* labels;
  double* table;
  size_t dims;

  ASSAY_SHARED void operator()(size_t at) const {
    double* row = table + (labels[at / dims] * (dims + 1));
    gpu::atomic_add<double>(row[at % dims], points[at]);
    if (at % dims == 0) gpu::atomic_add(row[dims], 1.0);
  }
};

/// For each coordinate of each centroid.
struct TakeMean {
  const double* table;
  double* centroids;
  size_t dims;

  ASSAY_SHARED void operator()(size_t at) const {
    const double* row = table + (at / dims * (dims + 1));
    centroids[at] = textbook_mean(row[at % dims], row[dims], centroids[at]);
  }
};

template <class T>
struct DistanceToOwn {
  const T* points;
  const u32* labels;
  const double* centroids;
  size_t dims;

  /// Inlined at each of a reduction's unrolled loads, it takes nvcc half a minute.
  ASSAY_RARE double operator()(size_t i) const {
    return distance(points + (i * dims), centroids + (labels[i] * dims), dims);
  }
};

/// `Assign` is built from the problem, and labels all points: `assign(points, centroids in T,
/// labels)`.
template <class T, class Assign>
class TextbookBackend {
 public:
  TextbookBackend(const Input<T>& input, const Job& job)
      : input_(input),
        device_(job),
        assign_(input),
        points_(input.n * input.dims),
        centroids_(input.k * input.dims),
        rounded_(centroids_.size()),
        table_(input.k * (input.dims + 1)),
        labels_(input.n),
        previous_(input.n) {}

  void upload() {
    thrust::copy_n(input_.points, points_.size(), points_.begin());
    thrust::copy_n(input_.start, centroids_.size(), centroids_.begin());
    gpu::wait();
  }

  void prepare() {
    thrust::fill(labels_.begin(), labels_.end(), u32{no_label});
    moved_in_ = 0;
  }

  void step(u32 round) {
    assign();
    if (!thrust::equal(labels_.begin(), labels_.end(), previous_.begin())) moved_in_ = round;
    thrust::fill(table_.begin(), table_.end(), 0.0);
    for_each_index(points_.size(),
                   AddToCluster<T>{raw(points_), raw(labels_), raw(table_), input_.dims});
    for_each_index(centroids_.size(), TakeMean{raw(table_), raw(centroids_), input_.dims});
  }

  [[nodiscard]] u32 last_move() const { return moved_in_; }

  double finish() {
    assign();
    const thrust::counting_iterator<size_t> first(0);
    return thrust::transform_reduce(
        thrust::device, first, first + static_cast<std::ptrdiff_t>(input_.n),
        DistanceToOwn<T>{raw(points_), raw(labels_), raw(centroids_), input_.dims}, 0.0,
        cuda::std::plus<double>());
  }

  void fetch_centroids(double* out) const {
    thrust::copy(centroids_.begin(), centroids_.end(), out);
  }
  void fetch_labels(u32* out) const { thrust::copy(labels_.begin(), labels_.end(), out); }
  [[nodiscard]] Platform platform() const { return device_.platform(); }

 private:
  void assign() {
    labels_.swap(previous_);
    thrust::copy(centroids_.begin(), centroids_.end(), rounded_.begin());
    assign_(raw(points_), raw(rounded_), raw(labels_));
  }

  Input<T> input_;
  gpu::Device device_;
  Assign assign_;
  thrust::device_vector<T> points_;
  thrust::device_vector<double> centroids_;
  thrust::device_vector<T> rounded_;
  thrust::device_vector<double> table_;
  thrust::device_vector<u32> labels_;
  thrust::device_vector<u32> previous_;
  u32 moved_in_ = 0;
};

}  // namespace assay::kmeans
