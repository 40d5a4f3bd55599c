// K-means, tuned: float64's exact answer, at the speed of the tensor cores. A filter labels most
// points from small copies, the rest are rechecked, and only points that moved touch the sums.
// A round is enqueued whole, so the card never waits for the host.
#include "algorithms/kmeans/lloyd.hpp"
#include "gpu/kmeans/streamed.cuh"

namespace assay {
namespace kmeans {
namespace {

/// All the points stay on the card.
template <class T>
class Resident : public CardState<T> {
  using Base = CardState<T>;
  using Base::input, Base::stager, Base::sums, Base::inertia;

 public:
  Resident(const Input<T>& problem, const Job& job)
      : Base(problem, job),
        points_(input.n * input.dims),
        labels_(input.n),
        previous_(input.n),
        assigner_(this->make_assigner(input.n)) {
    gpu::require_memory(sums.reserve());
    gpu::wait();
  }

  void upload() {
    stager.upload(points_, input.points);
    stager.upload(this->centroids, input.start);
  }

  void prepare() {
    labels_.fill_bytes(0xff);
    this->prepare_with([&] {
      if (input.n > 0) assigner_->take_points(data(), this->bit_range());
    });
  }

  void step(u32 round) {
    std::swap(labels_, previous_);
    if (input.n > 0) {
      assigner_->assign(data(), labels_.data());
      sums.move(data(), previous_.data(), labels_.data(), round);
    }
    sums.take_means(data());
  }

  [[nodiscard]] u32 last_move() const { return sums.last_move(); }

  double finish() {
    if (input.n > 0) {
      assigner_->assign(data(), labels_.data());
      inertia.add(data(), labels_.data());
    }
    return inertia.take(*this->ranks);
  }

  void fetch_labels(u32* out) { stager.download(out, labels_); }
  [[nodiscard]] Platform platform() const { return this->device.platform(stager.threads()); }

 private:
  [[nodiscard]] Data<T> data() const { return this->data_at(points_.data(), input.n); }

  gpu::Buffer<T> points_;
  gpu::Buffer<u32> labels_;
  gpu::Buffer<u32> previous_;
  std::unique_ptr<Assigner<T>> assigner_;
};

}  // namespace
}  // namespace kmeans

std::unique_ptr<Cell> make_cell(const Job& job) {
  try {
    return kmeans::make_lloyd<kmeans::Resident>(job);
  } catch (const Error& error) {
    if (error.status() != Exit::limit || problem_in<kmeans::Problem>(job.inputs).n == 0) throw;
    return kmeans::make_lloyd<kmeans::Streamed>(job);
  }
}

}  // namespace assay
