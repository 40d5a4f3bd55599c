// Frequent itemsets, plain: Apriori, with the candidates shared among the threads.
#include "algorithms/itemsets/apriori.hpp"
#include "algorithms/team.hpp"

namespace assay {
namespace itemsets {
namespace {

class Counter {
 public:
  Counter(const Input& input, const Job& job) : input_(input), threads_(start_team(job.threads)) {}

  void upload() {}
  [[nodiscard]] Platform platform() const { return {threads_, {}}; }

 protected:
  [[nodiscard]] std::vector<u32> item_supports() const {
    std::vector<u32> supports(input_.items);
    for (size_t at = 0; at < input_.entry_count(); ++at) ++supports[input_.entries[at]];
    return supports;
  }

  void build(const std::vector<u32>& column_of, size_t columns) {
    bits_.assign(columns * words(), 0);
    const FillWord fill{input_.starts, input_.entries, column_of.data(), bits_.data(), input_.n};
#pragma omp parallel for num_threads(threads_)
    for (size_t w = 0; w < words(); ++w) fill(w);
  }

  [[nodiscard]] std::vector<u32> count(const Level& level) const {
    const Bitmaps bitmaps{bits_.data(), words()};
    std::vector<u32> supports(level.size());
#pragma omp parallel for num_threads(threads_)
    for (size_t i = 0; i < supports.size(); ++i) {
      supports[i] = bitmaps.support(level.set(i).data(), level.length, 0, 1);
    }
    return supports;
  }

 private:
  [[nodiscard]] size_t words() const { return ceil_div(input_.n, 64); }

  Input input_;
  int threads_;
  std::vector<u64> bits_;
};

}  // namespace
}  // namespace itemsets

std::unique_ptr<Cell> make_cell(const Job& job) {
  return std::make_unique<itemsets::Mining<itemsets::Apriori<itemsets::Counter>>>(job);
}

}  // namespace assay
