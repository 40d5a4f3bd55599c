#include <fmt/format.h>

#include <algorithm>

#include "bench/cli/commands.hpp"
#include "bench/dashboard/page.hpp"
#include "bench/report/cases.hpp"

namespace assay {
namespace dashboard {
namespace {

std::string counted(size_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void print_alarm(const Archive& archive, const Series& series, const Finding& finding) {
  const Row& row = *series.newest->row;
  const std::string precision = precision_of(row);
  const std::string build = build_change(series, finding).text;
  std::string line = fmt::format(
      "{}{}{}, {} {}, on {}: {}{}{}", workload_name(row), precision.empty() ? "" : " ", precision,
      row.backend, row.impl, archive.machines()[series.newest->machine].machine.describe(),
      describe(archive, series, finding), build.empty() ? "" : "; ", build);
  // Names come from files, and must not steer the terminal.
  std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, ' ');
  fmt::print("  {}\n", line);
}

void print_summary(const Archive& archive, const std::vector<Series>& histories) {
  constexpr size_t most_lines = 10;
  fmt::print("Read {} in {}, from {}.\n", counted(archive.entries().size(), "row"),
             counted(archive.files().size(), "file"),
             counted(archive.machines().size(), "machine"));
  const std::vector<Alarm> alarms = alarms_of(histories);
  if (alarms.empty()) {
    const size_t longest = longest_history(histories);
    fmt::print("No regression found; the longest history has {}{}.\n", counted(longest, "commit"),
               longest < fewest_commits ? ", which is too few to show one" : "");
    return;
  }
  fmt::print("{}:\n", counted(alarms.size(), "regression"));
  for (const Alarm& alarm : std::span(alarms).first(std::min(alarms.size(), most_lines))) {
    print_alarm(archive, *alarm.series, *alarm.finding);
  }
  if (alarms.size() > most_lines) fmt::print("  and {} more\n", alarms.size() - most_lines);
}

}  // namespace
}  // namespace dashboard

Exit dashboard_command(const std::vector<std::string>& paths, const std::string& out) {
  const dashboard::Page page(out);
  const dashboard::Archive archive(read_result_files(paths));
  const std::vector<dashboard::Series> histories = dashboard::find_histories(archive);
  page.write(dashboard::page_data(archive, histories));
  dashboard::print_summary(archive, histories);
  fmt::print("Open {}\n", page.path().string());
  return Exit::ok;
}

}  // namespace assay
