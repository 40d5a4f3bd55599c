// The simplest miner: for each frequent set, look through all of its baskets. It shares no code
// and no shortcut with the cells.
#include "algorithms/itemsets/reference.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace assay::itemsets {
namespace {

class Reference {
 public:
  Reference(const Input& input, u64 steps)
      : input_(&input), steps_(steps), counts_(input.items), in_set_(input.items) {}

  Answer answer;

  /// Takes the current set, which is in `baskets`, and those that add items from `first` on to it.
  /// False when the steps run out.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of the steps, or `max_length`
  bool visit(const std::vector<u32>& baskets, u32 first, u32 length, u64 product) {
    if (length > deepest || !spend(baskets)) return false;
    std::vector<u32> later;
    const u32 best = count_extensions(baskets, first, later);
    const bool wanted = input_->kind == Kind::all ||
                        best < (input_->kind == Kind::closed ? baskets.size() : input_->min_count);
    if (wanted && length > 0) {
      ++answer.count;
      answer.support_sum += baskets.size();
      answer.hash += product * baskets.size();
    }
    if (length == input_->max_length) return true;
    for (const u32 item : later) {
      if (!spend(baskets)) return false;
      std::vector<u32> holders = baskets;
      std::erase_if(holders,
                    [&](u32 i) { return !std::ranges::contains(input_->basket(i), item); });
      in_set_[item] = true;
      if (!visit(holders, item + 1, length + 1, product * input_->facts[item].key)) return false;
      in_set_[item] = false;
    }
    return true;
  }

 private:
  /// A longer set has more subsets than there can be steps.
  static constexpr u32 deepest = 64;

  bool spend(const std::vector<u32>& baskets) {
    constexpr u64 overhead = 50;
    u64 cost = overhead;
    for (const u32 i : baskets) cost += input_->basket(i).size() + 1;
    if (cost > steps_) return false;
    steps_ -= cost;
    return true;
  }

  /// Lists the frequent extensions from `first` on, and returns the best support of any at all.
  u32 count_extensions(const std::vector<u32>& baskets, u32 first, std::vector<u32>& later) {
    u32 best = 0;
    for (const u32 i : baskets) {
      for (const u32 item : input_->basket(i)) {
        if (in_set_[item]) continue;
        best = std::max(best, ++counts_[item]);
        if (counts_[item] == input_->min_count && item >= first) later.push_back(item);
      }
    }
    for (const u32 i : baskets) {
      for (const u32 item : input_->basket(i)) counts_[item] = 0;
    }
    return best;
  }

  const Input* input_;
  u64 steps_;
  std::vector<u32> counts_;
  std::vector<bool> in_set_;
};

}  // namespace

std::optional<Answer> reference_answer(const Input& input, u64 steps) {
  if (input.n + input.entry_count() > steps) return std::nullopt;
  if (input.n < input.min_count) return Answer{};
  std::vector<u32> baskets(input.n);
  std::iota(baskets.begin(), baskets.end(), 0);
  Reference reference(input, steps);
  if (!reference.visit(baskets, 0, 0, 1)) return std::nullopt;
  return reference.answer;
}

}  // namespace assay::itemsets
