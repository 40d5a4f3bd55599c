// Frequent itemsets, tuned: a depth-first search in which each node holds only its own baskets and
// items, as lists while they are sparse and as bitmaps once they are dense. Perfect extensions are
// never searched, and closedness is decided within a node, so threads share no table of sets.
#ifndef __CUDA_ARCH__  // As a .cu unit: nvcc's device pass refuses SIMD vectors.
#include "cpu/itemsets/root_builder.hpp"
#include "cpu/itemsets/team.hpp"

namespace assay {
namespace itemsets {
namespace {

class Tuned {
 public:
  Tuned(const Input& input, const Job& job)
      : threads_(start_team(job.threads)), builder_(input, threads_) {}

  void upload() {}

  Tally mine(Run& run) {
    const Root root = builder_.count_items(run);
    Findings findings(run);
    if (!root.report(run, findings)) return findings.finish();
    builder_.build(root, *node_);
    return findings.finish() + Team(run, root, threads_).search(node_);
  }

  [[nodiscard]] Platform platform() const { return {threads_, {}}; }

 private:
  int threads_;
  RootBuilder builder_;
  std::shared_ptr<Node> node_ = std::make_shared<Node>();
};

}  // namespace
}  // namespace itemsets

std::unique_ptr<Cell> make_cell(const Job& job) {
  return std::make_unique<itemsets::Mining<itemsets::Tuned>>(job);
}

}  // namespace assay
#endif
