// K-means, tuned: float64's exact answer, at the speed of the tensor cores. A filter labels most
// points from small copies, the rest are rechecked, and only points that moved touch the sums.
// A round is enqueued whole, so the card never waits for the host.
#include "algorithms/kmeans/frame.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "gpu/kmeans/cluster_sums.cuh"
#include "gpu/kmeans/direct.cuh"
#include "gpu/kmeans/inertia.cuh"
#include "gpu/kmeans/tensor.cuh"
#include "gpu/stager.cuh"

namespace assay {
namespace kmeans {
namespace {

template <class T>
std::unique_ptr<Assigner<T>> make_assigner(const Problem& problem, size_t multiprocessors) {
  if (problem.dims <= direct_dims)
    return std::make_unique<DirectAssigner<T>>(problem, multiprocessors);
  if (problem.k <= 16) return std::make_unique<TensorAssigner<T, 16>>(problem, multiprocessors);
  if (problem.k <= 64) return std::make_unique<TensorAssigner<T, 64>>(problem, multiprocessors);
  return std::make_unique<TensorAssigner<T, widest_tile>>(problem, multiprocessors);
}

template <class T>
class Tuned {
 public:
  Tuned(const Input<T>& input, const Job& job)
      : input_(input),
        device_(job),
        points_(input.n * input.dims),
        centroids_(input.k * input.dims),
        centre_(input.dims),
        labels_(input.n),
        previous_(input.n),
        stager_(job, points_.bytes()),
        assigner_(make_assigner<T>(input, device_.multiprocessors())),
        sums_(input, device_),
        bit_range_(1),
        inertia_(input.n, device_.multiprocessors()),
        data_{points_.data(),
              centroids_.data(),
              centre_.data(),
              1,
              input.n,
              static_cast<u32>(input.dims),
              static_cast<u32>(input.k)} {
    gpu::wait();
  }

  void upload() {
    stager_.upload(points_, input_.points);
    stager_.upload(centroids_, input_.start);
  }

  void prepare() {
    labels_.fill_bytes(0xff);
    const Frame<T> frame(input_, stager_.threads());
    centre_.write(frame.centre.data());
    data_.scale = frame.scale;
    BitRange<T> range;
    bit_range_.write(&range);
    assigner_->take_points(data_, bit_range_.data());
    bit_range_.read(&range);
    sums_.clear(grid_for(range, input_.n));
  }

  void step(u32 round) {
    std::swap(labels_, previous_);
    assigner_->assign(data_, labels_.data());
    sums_.update(data_, previous_.data(), labels_.data(), round);
  }

  [[nodiscard]] u32 last_move() const { return sums_.last_move(); }

  double finish() {
    assigner_->assign(data_, labels_.data());
    return inertia_.measure(data_, labels_.data());
  }

  void fetch_centroids(double* out) { stager_.download(out, centroids_); }
  void fetch_labels(u32* out) { stager_.download(out, labels_); }
  [[nodiscard]] Platform platform() const { return device_.platform(stager_.threads()); }

 private:
  Input<T> input_;
  gpu::Device device_;
  gpu::Buffer<T> points_;
  gpu::Buffer<double> centroids_;
  gpu::Buffer<T> centre_;
  gpu::Buffer<u32> labels_;
  gpu::Buffer<u32> previous_;
  gpu::Stager stager_;
  std::unique_ptr<Assigner<T>> assigner_;
  ClusterSums<T> sums_;
  gpu::Buffer<BitRange<T>> bit_range_;
  Inertia inertia_;
  Data<T> data_;
};

}  // namespace
}  // namespace kmeans

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<kmeans::Tuned>(job); }

}  // namespace assay
