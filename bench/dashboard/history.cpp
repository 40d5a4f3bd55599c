#include "bench/dashboard/history.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bench/report/statistics.hpp"
#include "datasets/base/parallel.hpp"

namespace assay::dashboard {
namespace {

using Entries = std::vector<const Entry*>;
using enum Finding::Kind;

/// Noise can move a step by this many commits.
constexpr size_t step_slack = 2;

/// `rows` are of one case and commit.
Point merge_rows(std::span<const Entry* const> rows) {
  Point point{rows[0]->commit};
  std::vector<double> computes;
  std::vector<double> totals;
  for (const Entry* entry : rows) {
    const Row& row = *entry->row;
    if (!row.compute) {
      point.failure = &row;
      continue;
    }
    const bool evidence = row.verified && !row.disturbed;
    if (evidence || computes.empty()) {
      point.row = &row;
      point.compute = row.compute->median;
      point.total = row.total ? row.total->median : 0;
    }
    if (!evidence) continue;
    computes.push_back(point.compute);
    if (row.total) totals.push_back(point.total);
  }
  if (point.row == nullptr) point.row = point.failure;
  point.runs = computes.size();
  if (!computes.empty()) point.compute = median(computes);
  if (!totals.empty()) point.total = median(totals);
  return point;
}

/// The points of `series`, from all the entries of its work.
std::vector<Point> points_of(const Entries& work, const Entry& series) {
  std::vector<Point> points;
  Entries own;
  bool card_ran = false;
  for (size_t i = 0; i < work.size(); ++i) {
    if (work[i]->series == series.series) own.push_back(work[i]);
    card_ran |= work[i]->row->device == series.row->device;
    if (i + 1 < work.size() && work[i + 1]->commit == work[i]->commit) continue;
    if (!own.empty()) {
      points.push_back(merge_rows(own));
    } else if (!points.empty() && !series.row->device.empty() && !card_ran) {
      points.push_back({work[i]->commit});
    }
    own.clear();
    card_ran = false;
  }
  return points;
}

/// Fills in the points' `fitted` time, and returns what happened to `time`.
std::vector<Finding> judge(std::vector<Point>& points, double Point::* time,
                           double Point::* fitted) {
  std::vector<size_t> places;
  std::vector<double> times;
  for (size_t i = 0; i < points.size(); ++i) {
    if (points[i].runs == 0 || points[i].*time <= 0) continue;
    places.push_back(i);
    times.push_back(points[i].*time);
  }
  const Trend trend = find_trend(times);
  for (size_t i = 0; i < places.size(); ++i) points[places[i]].*fitted = trend.fitted[i];
  const bool in_total = time == &Point::total;
  std::vector<Finding> findings;
  findings.reserve(trend.changes.size());
  for (const Change& change : trend.changes) {
    findings.push_back({change.drift ? drift : step, places[change.from], places[change.to],
                        change.ratio, in_total, change.undone});
  }
  if (trend.suspect) {
    findings.push_back({suspect, places[places.size() - 2], places.back(),
                        times.back() / trend.fitted.back(), in_total});
  }
  return findings;
}

bool same_event(const Finding& a, const Finding& b) {
  return (a.ratio > 1) == (b.ratio > 1) && a.from <= b.to + step_slack &&
         b.from <= a.to + step_slack;
}

void add_speed_findings(Series& series) {
  const auto in_compute = judge(series.points, &Point::compute, &Point::fitted_compute);
  series.findings = in_compute;
  if (series.newest->row->backend != "gpu") return;  // Nothing else has transfers.
  for (const Finding& finding : judge(series.points, &Point::total, &Point::fitted_total)) {
    const auto same = [&](const Finding& known) { return same_event(known, finding); };
    if (std::ranges::none_of(in_compute, same)) series.findings.push_back(finding);
  }
  std::ranges::stable_sort(series.findings, {}, &Finding::to);
}

/// Adds a finding if the series ends in a run of points that are `faulty`.
void add_fault(Series& series, Finding::Kind kind, bool (*faulty)(const Point&)) {
  size_t from = series.points.size();
  while (from > 0 && faulty(series.points[from - 1])) --from;
  // Some cells are inaccurate by nature; that is news only of one that was right before.
  if (from == series.points.size() || (kind == inaccurate && from == 0)) return;
  series.findings.push_back({kind, from, series.points.size() - 1});
}

std::string build_difference(const Row& before, const Row& after) {
  if (before.peer_version != after.peer_version) {
    return fmt::format("version {} became {}", before.peer_version, after.peer_version);
  }
  if (before.threads != after.threads) {
    return fmt::format("threads went from {} to {}{}", before.threads, after.threads,
                       before.command == after.command ? "" : ", and the compile line changed");
  }
  const bool code = before.code_hash != after.code_hash;
  if (before.command == after.command) return code ? "the code hash changed" : "";
  return code ? "the compile line and the code hash changed" : "the compile line changed";
}

std::string size_of_change(double ratio) {
  const char* way = ratio > 1 ? "slower" : "faster";
  const double factor = std::max(ratio, 1 / ratio);
  return factor < 1.5 ? fmt::format("{:.0f}% {}", 100 * (factor - 1), way)
                      : fmt::format("{:.1f}x {}", factor, way);
}

}  // namespace

bool is_alarm(const Series& series, const Finding& finding) {
  const bool ours = series.newest->row->peer_version.empty();
  return ours && finding.kind != suspect && finding.ratio >= 1 && !finding.undone;
}

std::vector<Series> find_histories(const Archive& archive) {
  std::vector<Series> histories(archive.series_ids().size());
  std::vector<Entries> works(archive.entries().size());
  for (const Entry& entry : archive.entries()) {
    histories[entry.series].newest = &entry;
    works[entry.work].push_back(&entry);
  }
  in_parallel(histories.size(), [&](size_t i) {
    Series& series = histories[i];
    series.points = points_of(works[series.newest->work], *series.newest);
    add_speed_findings(series);
    add_fault(series, failed, [](const Point& point) { return point.failure != nullptr; });
    add_fault(series, card_gone, [](const Point& point) { return point.row == nullptr; });
    add_fault(series, inaccurate, [](const Point& point) {
      return point.row != nullptr && point.row->status == "inaccurate";
    });
  });
  return histories;
}

size_t longest_history(const std::vector<Series>& histories) {
  size_t longest = 0;
  for (const Series& series : histories) longest = std::max(longest, series.points.size());
  return longest;
}

std::vector<Alarm> alarms_of(const std::vector<Series>& histories) {
  std::vector<Alarm> alarms;
  for (const Series& series : histories) {
    for (const Finding& finding : series.findings) {
      if (is_alarm(series, finding)) alarms.push_back({&series, &finding});
    }
  }
  std::ranges::stable_sort(alarms, {}, [](const Alarm& alarm) {
    return std::pair(alarm.finding->ratio > 1, -alarm.finding->ratio);
  });
  return alarms;
}

std::string describe(const Archive& archive, const Series& series, const Finding& finding) {
  const std::vector<Commit>& commits = archive.machines()[series.newest->machine].commits;
  const std::string& from = commits[series.points[finding.from].commit].id;
  const std::string& to = commits[series.points[finding.to].commit].id;
  const std::string size =
      size_of_change(finding.ratio) + (finding.in_total ? " with transfers" : "");
  const char* undone = finding.undone ? ", since undone" : "";
  const std::string when = (finding.from == finding.to ? "at " : "since ") + from;
  switch (finding.kind) {
    case step:
      return fmt::format("{} at {}{}", size, to, undone);
    case drift:
      return fmt::format("drifted {} from {} to {}{}", size, from, to, undone);
    case suspect:
      return fmt::format("{} at {}, not yet confirmed", size, to);
    case failed:
      return fmt::format("failed {}: {}", when, series.points.back().failure->reason);
    case inaccurate:
      return fmt::format("inaccurate {}: {}", when, series.points.back().row->reason);
    case card_gone:
      break;
  }
  return fmt::format("ran without the {} {}", series.newest->row->device, when);
}

BuildChange build_change(const Series& series, const Finding& finding) {
  if (finding.ratio == 1) return {};
  const Row* before = series.points[finding.from].row;
  const Row* after = series.points[finding.to].row;
  for (size_t reach = 0; reach <= step_slack; ++reach) {
    const Row* early = series.points[finding.from - std::min(reach, finding.from)].row;
    const Row* late = series.points[std::min(finding.to + reach, series.points.size() - 1)].row;
    if (early == nullptr || late == nullptr) continue;
    const std::string text = build_difference(*early, *late);
    if (!text.empty()) return {early, late, text + (reach > 0 ? " within two commits" : "")};
  }
  return {before, after, after->code_hash.empty() ? "" : "same code hash and compile line"};
}

}  // namespace assay::dashboard
