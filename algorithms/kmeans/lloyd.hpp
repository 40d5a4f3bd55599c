// Lloyd's control loop, written once for every backend and impl.
#pragma once

#include <algorithm>
#include <concepts>

#include "algorithms/kmeans/problem.hpp"

namespace assay::kmeans {

template <class B>
concept Backend = requires(B backend, u32 round, double* centroids, u32* labels) {
  backend.upload();
  // Forgets all labels, and derives what it needs from the points.
  backend.prepare();
  // Assigns, and updates from the sums of all the job's ranks. It may only enqueue the work; all
  // the calls below wait for it.
  backend.step(round);
  // The latest round that changed a label of this rank.
  { backend.last_move() } -> std::same_as<u32>;
  // Assigns once more, and returns the inertia of all ranks.
  { backend.finish() } -> std::same_as<double>;
  backend.fetch_centroids(centroids);
  backend.fetch_labels(labels);
  { backend.platform() } -> std::same_as<Platform>;
};

template <Backend B>
class Lloyd final : public Cell {
 public:
  template <class T>
  Lloyd(const Input<T>& input, const Job& job)
      : problem_(input), progress_(job.progress), ranks_(job.ranks), backend_(input, job) {}

  void upload() override { backend_.upload(); }

  void compute(Bytes evidence) override {
    backend_.prepare();
    progress_->total = problem_.rounds;
    for (u32 round = 1; round <= problem_.rounds; ++round) {
      step(round, evidence);
      progress_->done = round;
      if (problem_.until_still && last_move() < round) problem_.rounds = round;
    }
    problem_.until_still = false;  // Repeats run the count now known, and never wait to ask.
    const u32 moved = last_move();
    summary_ = {backend_.finish(), problem_.rounds, moved < problem_.rounds ? moved + 1 : 0};
  }

  void download(Bytes bytes) override {
    const Answer answer(problem_, bytes);
    *answer.summary = summary_;
    backend_.fetch_centroids(answer.centroids);
    backend_.fetch_labels(answer.labels);
  }

  [[nodiscard]] Platform platform() const override { return backend_.platform(); }

 private:
  u32 last_move() { return ranks_->greatest(backend_.last_move()); }

  void step(u32 round, Bytes evidence) {
    const auto& recorded = problem_.recorded;
    const auto slot =
        static_cast<size_t>(std::find(recorded.begin(), recorded.end(), round) - recorded.begin());
    if (evidence.empty() || slot == recorded.size()) {
      backend_.step(round);
      return;
    }
    const Round record(problem_, evidence, slot);
    backend_.fetch_centroids(record.before);
    // A backend that drops a round's labels must be told beforehand.
    if constexpr (requires { backend_.keep_next_labels(); }) backend_.keep_next_labels();
    backend_.step(round);
    backend_.fetch_labels(record.labels);
    backend_.fetch_centroids(record.after);
  }

  Problem problem_;
  Progress* progress_;
  const Ranks* ranks_;
  B backend_;
  Summary summary_{};
};

/// A cell that runs `B<float>` or `B<double>`, as the job's data needs.
template <template <class> class B>
std::unique_ptr<Cell> make_lloyd(const Job& job) {
  return with_type(problem_in<Problem>(job.inputs).dtype, [&]<class T>(T) -> std::unique_ptr<Cell> {
    return std::make_unique<Lloyd<B<T>>>(Input<T>(job.inputs), job);
  });
}

}  // namespace assay::kmeans
