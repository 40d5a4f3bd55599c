// Shares a search among threads. A node's tails differ in work by orders of magnitude, so whoever
// sees an idle thread hands over the node that it is in, at any depth.
#pragma once

#include <exception>

#include "algorithms/team.hpp"
#include "cpu/itemsets/searcher.hpp"

namespace assay::itemsets {

class Team {
 public:
  Team(Run& run, const Root& root, int threads) : run_(&run), root_(&root), threads_(threads) {}

  /// Everything below the root, whose baskets are in `node`.
  Tally search(const std::shared_ptr<const Node>& node) {
    top_ = node.get();
    u32 first = 0;
    with_searcher([&](Searcher<Team>& searcher) {
      searcher.start_from(root_->path);
      first = searcher.shortcut(*node, run_->ranks.index == 0);
    });
#pragma omp parallel num_threads(threads_)
#pragma omp single nowait
    share(node, root_->path.data(), first, node->tails);
    if (failure_) std::rethrow_exception(failure_);
    Tally tally;
    for (const auto& searcher : spare_) tally = tally + searcher->findings.finish();
    return tally;
  }

  [[nodiscard]] bool has_idle_thread() const {
    return tasks_.load(std::memory_order_relaxed) < threads_;
  }
  [[nodiscard]] bool stopped() const { return stopped_.load(std::memory_order_relaxed); }

  /// Starts tasks that take `node`'s tails from `end` - 1 down to `first`, one at a time.
  void share(std::shared_ptr<const Node> node, const u32* path, u32 first, u32 end) {
    auto shared = std::make_shared<Shared>();
    shared->path.assign(path, path + node->stem.path_size());
    shared->node = std::move(node);
    shared->first = first;
    shared->end = end;
    const int count = std::clamp(threads_ - tasks_ + 1, 1, threads_);
    tasks_ += count;
    for (int task = 0; task < count; ++task) {
#pragma omp task firstprivate(shared)
      {
        with_searcher([&](Searcher<Team>& searcher) { work_on(*shared, searcher); });
        --tasks_;
      }
    }
  }

 private:
  struct Shared {
    std::shared_ptr<const Node> node;
    std::vector<u32> path;
    i64 first = 0;
    std::atomic<i64> end;
  };

  void work_on(Shared& shared, Searcher<Team>& searcher) {
    searcher.start_from(shared.path);
    for (i64 tail = --shared.end; tail >= shared.first && !stopped(); tail = --shared.end) {
      if (shared.node.get() == top_ && !run_->own_tails().takes(static_cast<size_t>(tail)))
        continue;
      searcher.expand(*shared.node, static_cast<u32>(tail));
      run_->check_limit(searcher.findings.tally);
      ++run_->progress.done;
    }
  }

  /// A searcher belongs to a task and not to a thread, as OpenMP may run one task inside another.
  /// An exception stops the team.
  template <class Work>
  void with_searcher(Work work) {
    std::unique_ptr<Searcher<Team>> searcher;
    try {
      if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
        searcher = std::move(spare_.back());
        spare_.pop_back();
      }
      if (!searcher) searcher = std::make_unique<Searcher<Team>>(*run_, *root_, *this);
      work(*searcher);
      const std::scoped_lock lock(mutex_);
      spare_.push_back(std::move(searcher));
    } catch (...) {
      if (!stopped_.exchange(true)) failure_ = std::current_exception();
    }
  }

  Run* run_;
  const Root* root_;
  const Node* top_ = nullptr;
  int threads_;
  std::atomic<int> tasks_ = 0;  ///< Started, and not yet ended.
  std::atomic<bool> stopped_ = false;
  std::exception_ptr failure_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Searcher<Team>>> spare_;
};

}  // namespace assay::itemsets
