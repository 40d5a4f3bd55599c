// The gate on stored times. They were not interleaved, so two runs may differ by far more than the
// samples of either, and the interval must allow for that.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "bench/gate/finding.hpp"
#include "bench/report/cases.hpp"
#include "bench/report/statistics.hpp"

namespace assay::gate {
namespace {

/// Fewer cases than this say little of how runs differ.
constexpr size_t fewest_witnesses = 5;

/// Two runs of the same code on a shared machine are often this far apart, however steady each is.
constexpr double machine_drift = 1.4;

/// A standard deviation that outliers do not move: the scaled median absolute deviation.
double robust_deviation(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return 1.4826 * median(values);
}

/// The variance of the logarithm of a run's median.
double variance_of(const Timing& timing, double spread) {
  const auto [low, high] = median_interval(timing.samples);
  const double within = (log_seconds(high) - log_seconds(low)) / (2 * 1.96);
  return (within * within) + (spread * spread);
}

double log_change(const Timing& before, const Timing& after) {
  return log_seconds(after.median) - log_seconds(before.median);
}

std::vector<std::pair<const Timing*, const Timing*>> timings_of(const Finding& finding) {
  std::vector<std::pair<const Timing*, const Timing*>> timings;
  if (finding.outcome != Outcome::level || !finding.before || !finding.after) return timings;
  for (const auto phase : {&Row::compute, &Row::total}) {
    const auto& before = *finding.before.*phase;
    const auto& after = *finding.after.*phase;
    if (before && after) timings.emplace_back(&*before, &*after);
  }
  return timings;
}

/// The scatter of the cases' changes, as that of two runs. Cases whose code is the same are the
/// best witnesses, and the limit keeps many real losses from passing for noise.
double spread_among(const std::vector<Finding>& findings, const std::string& backend) {
  constexpr double most = 0.2;
  std::vector<double> changes;
  std::vector<double> unchanged;
  for (const Finding& finding : findings) {
    const auto timings = timings_of(finding);
    if (timings.empty() || !finding.after || finding.after->backend != backend) continue;
    changes.push_back(log_change(*timings[0].first, *timings[0].second));
    if (finding.same_code()) unchanged.push_back(changes.back());
  }
  if (unchanged.size() >= fewest_witnesses) changes = unchanged;
  if (changes.size() < fewest_witnesses) return 0;
  // An estimate that is too low raises false alarms, so take its upper 95% limit.
  const double caution = 1 + (1.645 * 1.17 / std::sqrt(changes.size()));
  return std::min(caution * robust_deviation(changes) / std::numbers::sqrt2, most);
}

/// Withholds a verdict that the machine, and not the commit, may account for.
void allow_for_the_machine(Finding& finding, std::span<const Ratio> ratios, double bound) {
  const auto worst = std::ranges::max_element(ratios, {}, &Ratio::value);
  const bool beyond_drift = worst->value > std::max(machine_drift, bound);
  if (finding.outcome != Outcome::slower) {
    if (!beyond_drift) return;
    finding.outcome = Outcome::unclear;
    finding.ratio = *worst;
    finding.phase = phases.at(static_cast<size_t>(worst - ratios.begin()));
  } else if (finding.after && finding.after->disturbed) {
    finding.outcome = Outcome::unclear;
  } else if (finding.same_code() && !beyond_drift) {
    finding.outcome = Outcome::unclear;
    finding.note = "the code is the same, so the machine may have been slower";
  }
}

std::vector<const Row*> own_rows(const ResultFile& file) {
  std::vector<const Row*> rows;
  for (const Row& row : file.rows) {
    if (row.peer_version.empty()) rows.push_back(&row);
  }
  return rows;
}

std::vector<Finding> match_rows(const ResultFile& before, const ResultFile& after) {
  const auto kind = [](const Row& row) {
    return fmt::format("{}\n{}\n{}", row.algo, row.backend, row.impl);
  };
  std::vector<Finding> findings;
  for (const auto& [first, second] : pair_rows(own_rows(before), own_rows(after), kind)) {
    Finding& finding = findings.emplace_back(match(first, second));
    // A file does not say whether the user or the code chose the threads.
    if (finding.outcome == Outcome::level && first->threads != second->threads) {
      finding.outcome = Outcome::uncompared;
      finding.note = fmt::format("threads were {} and are {}", first->threads, second->threads);
    }
    const Row& row = second != nullptr ? *second : *first;
    if (!after.matrix.is_null()) finding.name += fmt::format(" {} .{}", row.flags, row.unit);
  }
  return findings;
}

}  // namespace

Comparison compare_files(const ResultFile& before, const ResultFile& after, double bound,
                         double spread) {
  Comparison comparison{bound};
  const std::string old_machine = before.machine.describe();
  const std::string new_machine = after.machine.describe();
  if (before.machine != after.machine) {
    const bool alike = old_machine == new_machine;
    comparison.notes.push_back(fmt::format(
        "The files are from different machines, so their times are not compared: {}, and {}.",
        alike ? before.machine.id : old_machine, alike ? after.machine.id : new_machine));
    return comparison;
  }
  comparison.notes.push_back(
      fmt::format("Commit {} against {}, on {}.", after.commit, before.commit, new_machine));
  std::vector<Finding>& findings = comparison.findings = match_rows(before, after);
  const auto cases = std::ranges::count(findings, Outcome::level, &Finding::outcome);
  std::map<std::string, double> spreads;
  for (const Row& row : after.rows) {
    if (spreads.contains(row.backend)) continue;
    spreads[row.backend] = std::max(spread, spread_among(findings, row.backend));
  }
  for (Finding& finding : findings) {
    if (finding.outcome != Outcome::level || !finding.after) continue;
    const double between = spreads.at(finding.after->backend);
    std::vector<Ratio> ratios;
    for (const auto& [old_time, new_time] : timings_of(finding)) {
      ratios.push_back(
          normal_ratio(log_change(*old_time, *new_time),
                       variance_of(*old_time, between) + variance_of(*new_time, between),
                       risk / static_cast<double>(cases)));
    }
    judge(finding, ratios, bound);
    allow_for_the_machine(finding, ratios, bound);
  }
  for (const ResultFile* file : {&before, &after}) {
    if (file->unfinished) {
      findings.push_back({file->path.filename(), Outcome::uncompared, "its suite is unfinished"});
    }
  }
  return comparison;
}

}  // namespace assay::gate
