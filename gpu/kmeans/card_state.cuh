#pragma once

#include "algorithms/kmeans/frame.hpp"
#include "gpu/kmeans/cluster_sums.cuh"
#include "gpu/kmeans/direct.cuh"
#include "gpu/kmeans/inertia.cuh"
#include "gpu/kmeans/tensor.cuh"
#include "gpu/stager.cuh"

namespace assay::kmeans {

/// What the tuned backend holds, whether the points stay on the card or pass through it.
template <class T>
class CardState {
 public:
  CardState(const Input<T>& problem, const Job& job)
      : input(problem),
        ranks(job.ranks),
        device(job),
        stager(job, input.n * input.dims * sizeof(T)),
        centroids(input.k * input.dims),
        sums(input, device, *ranks),
        inertia(input.n, device.multiprocessors()),
        centre_(input.dims),
        bit_range_(1) {}

  void fetch_centroids(double* out) { stager.download(out, centroids); }

 protected:
  /// For up to `rows` points at a time.
  [[nodiscard]] std::unique_ptr<Assigner<T>> make_assigner(size_t rows) const {
    Problem part = input;
    part.n = rows;
    const size_t multiprocessors = device.multiprocessors();
    if (part.dims <= direct_dims) return std::make_unique<DirectAssigner<T>>(part, multiprocessors);
    if (part.k <= 16) return std::make_unique<TensorAssigner<T, 16>>(part, multiprocessors);
    if (part.k <= 64) return std::make_unique<TensorAssigner<T, 64>>(part, multiprocessors);
    return std::make_unique<TensorAssigner<T, widest_tile>>(part, multiprocessors);
  }

  [[nodiscard]] Data<T> data_at(const T* points, size_t rows) const {
    return {points,
            centroids.data(),
            centre_.data(),
            scale_,
            rows,
            static_cast<u32>(input.dims),
            static_cast<u32>(input.k)};
  }

  /// `take_points` must widen the `bit_range` by every point.
  template <class TakePoints>
  void prepare_with(TakePoints take_points) {
    const Frame<T> frame(input, stager.threads());
    centre_.write(frame.centre.data());
    scale_ = frame.scale;
    BitRange<T> range;
    bit_range_.write(&range);
    take_points();
    bit_range_.read(&range);
    sums.start(shared_grid(range, input.n, *ranks));
  }

  [[nodiscard]] BitRange<T>* bit_range() const { return bit_range_.data(); }

  Input<T> input;
  const Ranks* ranks;
  gpu::Device device;
  gpu::Stager stager;
  gpu::Buffer<double> centroids;
  ClusterSums<T> sums;
  Inertia inertia;

 private:
  gpu::Buffer<T> centre_;
  T scale_ = 1;
  gpu::Buffer<BitRange<T>> bit_range_;
};

}  // namespace assay::kmeans
