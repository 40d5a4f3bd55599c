#include "bench/gate/finding.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "bench/report/cases.hpp"

namespace assay::gate {
namespace {

/// Why two verified rows say nothing of a change in speed, if they do not.
std::string obstacle_between(const Row& before, const Row& after) {
  if (before.device != after.device) {
    return fmt::format("the card was {} and is {}", before.device, after.device);
  }
  if (layout_of(before) != layout_of(after)) return "they differ in ranks or in streaming";
  return speedup(before, after).obstacle;
}

}  // namespace

bool Finding::same_code() const {
  return before && after && !before->code_hash.empty() && before->code_hash == after->code_hash;
}

bool Finding::busy() const { return (before && before->disturbed) || (after && after->disturbed); }

Exit Comparison::status() const {
  const auto any = [&](Outcome outcome) {
    return std::ranges::contains(findings, outcome, &Finding::outcome);
  };
  if (any(Outcome::failed)) return Exit::failed;
  if (any(Outcome::slower)) return Exit::regression;
  if (any(Outcome::uncompared) || any(Outcome::unclear)) return Exit::inconclusive;
  return any(Outcome::level) || any(Outcome::faster) ? Exit::ok : Exit::inconclusive;
}

Finding match(const Row* before, const Row* after) {
  const Row& either = after != nullptr ? *after : *before;
  std::vector<std::string> words{workload_name(either), precision_of(either), either.backend,
                                 either.impl};
  std::erase(words, "");
  Finding finding{fmt::format("{}", fmt::join(words, " "))};
  if (before != nullptr) finding.before = *before;
  if (after != nullptr) finding.after = *after;
  const auto found = [&](Outcome outcome, std::string note) {
    finding.outcome = outcome;
    finding.note = std::move(note);
    return finding;
  };
  if (after == nullptr) return found(Outcome::uncompared, "the new side lacks it");
  if (!after->compute || (!after->verified && before != nullptr && before->verified)) {
    return found(Outcome::failed, after->reason.empty() ? after->status : after->reason);
  }
  if (before == nullptr) return found(Outcome::added, "the old side lacks it");
  if (before->compute && !before->verified)
    return found(Outcome::unjudged, "the old row is not verified");
  if (!before->verified) return found(Outcome::uncompared, "the old row is " + before->status);
  const std::string obstacle = obstacle_between(*before, *after);
  return found(obstacle.empty() ? Outcome::level : Outcome::uncompared, obstacle);
}

void judge(Finding& finding, std::span<const Ratio> ratios, double bound) {
  const bool busy = finding.busy();
  if (busy) finding.note = "timed on busy cores";
  const auto outcome_of = [&](const Ratio& ratio) {
    if (ratio.differs(bound) && ratio.value > 1) return Outcome::slower;
    // Noise can hide a loss, but not one of code that has not changed.
    if ((busy || ratio.high > widest_level(bound)) && !finding.same_code()) return Outcome::unclear;
    return ratio.differs(bound) ? Outcome::faster : Outcome::level;
  };
  const auto gravest = std::ranges::min_element(ratios, {}, outcome_of);
  finding.outcome = outcome_of(*gravest);
  finding.ratio = *gravest;
  finding.phase = phases.at(static_cast<size_t>(gravest - ratios.begin()));
}

}  // namespace assay::gate
