#include "algorithms/itemsets/verify.hpp"

#include <fmt/format.h>

#include "algorithms/itemsets/reference.hpp"

namespace assay::itemsets {
namespace {

bool plausible(const Input& input, const Sample& sample, const Answer& answer) {
  const u64 items = sample.frequent_items();
  return answer.count >= (input.kind == Kind::all ? items : 0) &&
         (items > 0 || answer.count == 0) &&
         answer.support_sum >= u128{answer.count} * input.min_count &&
         answer.support_sum <= u128{answer.count} * input.n;
}

}  // namespace

Verdict verify(const Input& input, const Sample& sample, const Answer& answer,
               const Evidence& evidence, u64 steps) {
  Verdict verdict;
  if (!plausible(input, sample, answer)) {
    verdict.note(Status::failed, "its count and support sum cannot belong to these baskets");
  }
  const Evidence expected = sample.recount(input);
  size_t members = 0;
  for (size_t window = 0; window < max_windows; ++window) {
    for (size_t set = 0; set < expected[window].size(); ++set) {
      const u32 right = expected[window][set];
      members += right > 0 ? 1U : 0U;
      if (evidence[window][set] == right) continue;
      verdict.note(Status::failed,
                   fmt::format("it gave a sampled set the support {}, and the recount gives {} (0 "
                               "is a set that is not in the answer)",
                               evidence[window][set], right));
    }
  }
  verdict.method = fmt::format("{} sets along the border recounted, {} of them in the answer",
                               sample.sets(), members);

  // The reference looks through the baskets of each set, so the answer shows when it cannot end.
  const u128 least_steps = u128{answer.support_sum} * (1 + (input.entry_count() / input.n));
  const auto reference = reference_answer(input, least_steps <= steps ? steps : 0);
  if (!reference) return verdict;
  verdict.method = "the whole answer, against the reference miner";
  if (answer != *reference) {
    verdict.note(Status::failed,
                 fmt::format("it differs from the reference's {} sets with support sum {}",
                             reference->count, reference->support_sum));
  }
  return verdict;
}

}  // namespace assay::itemsets
