#include "bench/dashboard/views.hpp"

#include <map>
#include <set>

#include "bench/report/ratio.hpp"

namespace assay::dashboard {
namespace {

/// The cards that ran on a machine once, and not at its newest commit, each with its last commit.
Json idle_cards(const MachineLog& log) {
  std::map<std::string_view, const Commit*> last_seen;
  for (const Commit& commit : log.commits) {
    for (const ResultFile* file : commit.files) {
      for (const Row& row : file->rows) last_seen[row.device] = &commit;
    }
  }
  Json idle = Json::array();
  for (const auto& [card, commit] : last_seen) {
    if (!card.empty() && commit != &log.commits.back()) {
      idle.push_back({{"card", card}, {"commit", commit->id}});
    }
  }
  return idle;
}

Json about_view(const Archive& archive, const std::vector<Series>& histories) {
  Json machines = Json::array();
  for (const MachineLog& log : archive.machines()) {
    Json commits = Json::array();
    for (const Commit& commit : log.commits) {
      commits.push_back({{"id", commit.id}, {"date", commit.date}});
    }
    machines.push_back({{"key", machine_key(log.machine)},
                        {"name", log.machine.describe()},
                        {"idleCards", idle_cards(log)},
                        {"commits", std::move(commits)}});
  }
  std::set<std::string> algos;
  for (const Entry& entry : archive.entries()) algos.insert(entry.row->algo);
  Json unfinished = Json::array();
  for (const ResultFile& file : archive.files()) {
    if (file.unfinished) unfinished.push_back(file.path.filename().string());
  }
  return {{"files", archive.files().size()},
          {"rows", archive.entries().size()},
          {"date", archive.files().back().date},
          {"levelWithin", level_within},
          {"longestHistory", longest_history(histories)},
          {"fewestCommits", fewest_commits},
          {"algos", algos},
          {"unfinished", std::move(unfinished)},
          {"machines", std::move(machines)}};
}

Json finding_view(const Archive& archive, const Series& series, const Finding& finding,
                  RowTable& rows) {
  static constexpr std::array kinds{"step", "drift", "suspect", "failed", "inaccurate", "gone"};
  const BuildChange build = build_change(series, finding);
  return {{"kind", kinds.at(static_cast<size_t>(finding.kind))},
          {"series", archive.series_ids()[series.newest->series]},
          {"row", rows.place(series.newest->row)},
          {"from", finding.from},
          {"to", finding.to},
          {"ratio", finding.ratio},
          {"inTotal", finding.in_total},
          {"alarm", is_alarm(series, finding)},
          {"text", describe(archive, series, finding)},
          {"build", build.text},
          {"before", rows.place(build.before)},
          {"after", rows.place(build.after)}};
}

/// [id, newest row, findings, points], where site/history_chart.js names the parts of a point.
Json history_view(const Archive& archive, const std::vector<Series>& histories, RowTable& rows) {
  Json view = Json::array();
  for (const Series& series : histories) {
    Json findings = Json::array();
    for (const Finding& finding : series.findings) {
      findings.push_back(finding_view(archive, series, finding, rows));
    }
    Json points = Json::array();
    for (const Point& point : series.points) {
      points.push_back(Json::array({point.commit, rows.place(point.row), rows.place(point.failure),
                                    point.runs, rounded(point.compute), rounded(point.total),
                                    rounded(point.fitted_compute), rounded(point.fitted_total)}));
    }
    view.push_back(
        Json::array({archive.series_ids()[series.newest->series], rows.place(series.newest->row),
                     std::move(findings), std::move(points)}));
  }
  return view;
}

}  // namespace

Blocks page_data(const Archive& archive, const std::vector<Series>& histories) {
  RowTable rows(archive);
  const Studies studies = study_views(archive, rows);
  Json alarms = Json::array();
  for (const auto& [series, finding] : alarms_of(histories)) {
    alarms.push_back(finding_view(archive, *series, *finding, rows));
  }
  Json shares = Json::array();
  for (const Series& series : histories) {
    if (series.newest->row->share) shares.push_back(rows.place(series.newest->row));
  }
  Blocks blocks;
  const auto add = [&](const char* name, const Json& view) {
    blocks.emplace_back(name, compact(view));
  };
  add("about", about_view(archive, histories));
  add("alarms", alarms);
  add("shares", shares);
  add("sweeps", studies.sweeps);
  add("matrices", studies.matrices);
  add("ceilings", studies.ceilings);
  add("versus", versus_view(archive, rows));
  add("peers", peers_view(archive, rows));
  add("history", history_view(archive, histories, rows));
  blocks.emplace_back("rows", rows.to_json());
  return blocks;
}

}  // namespace assay::dashboard
