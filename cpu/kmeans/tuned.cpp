// K-means, tuned: float64's exact answer, at the speed of 16-bit arithmetic. A filter labels most
// points from small copies, the rest are rechecked, and only points that moved touch the sums.
#ifndef __CUDA_ARCH__  // As a .cu unit: nvcc's device pass refuses SIMD vectors.
#include <numeric>
#include <vector>

#include "algorithms/kmeans/inertia.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "cpu/kmeans/assigner.hpp"
#include "cpu/kmeans/cluster_sums.hpp"
#include "cpu/kmeans/host_state.hpp"

namespace assay {
namespace kmeans {
namespace {

/// No more threads than a round has work for: each should get some tens of microseconds.
int useful_threads(const Problem& problem, int allowed) {
  constexpr double work_each = 2e6;
  const double work = static_cast<double>(problem.n) * static_cast<double>(problem.k + 16) *
                      static_cast<double>(problem.dims + 12);
  return static_cast<int>(std::clamp<double>(work / work_each, 1, allowed));
}

template <class T>
class Tuned : public HostState<T> {
  using Base = HostState<T>;
  using Base::input, Base::labels, Base::centroids, Base::threads;

 public:
  Tuned(const Input<T>& problem, const Job& job)
      : Base(problem, useful_threads(problem, job.threads)),
        ranks_(job.ranks),
        assigner_(input, threads),
        previous_(input.n, threads) {}

  void prepare() {
    this->forget_labels();
    sums_.reset();
    sums_ = std::make_unique<ClusterSums<T>>(
        input, shared_grid(assigner_.take_points(), input.n, *ranks_), threads, *ranks_);
  }

  void step(u32 round) {
    std::swap(labels, previous_);
    assigner_.assign(centroids.data(), labels.data());
    if (sums_->move(previous_.data(), labels.data())) this->moved_in = round;
    sums_->take_means(centroids.data());
  }

  double finish() {
    assigner_.assign(centroids.data(), labels.data());
    std::vector<InertiaSum> parts(static_cast<size_t>(threads));
    for_each_share(threads, input.n, [&](Range rows, size_t part) {
      InertiaSum sum;
      for (size_t i = rows.begin; i < rows.end; ++i) {
        sum = sum + InertiaSum::of(distance(input.point(i), this->centroid(labels[i]), input.dims));
      }
      parts[part] = sum;
    });
    return ranks_->total(std::accumulate(parts.begin(), parts.end(), InertiaSum{})).value();
  }

 private:
  const Ranks* ranks_;
  Assigner<T> assigner_;
  cpu::Buffer<u32> previous_;
  std::unique_ptr<ClusterSums<T>> sums_;
};

}  // namespace
}  // namespace kmeans

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<kmeans::Tuned>(job); }

}  // namespace assay
#endif
