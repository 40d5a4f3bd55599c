#include "bench/report/tables.hpp"

#include <fmt/ranges.h>

#include <set>

#include "bench/report/statistics.hpp"

namespace assay {
namespace {

constexpr const char* about_times =
    "Times are medians, with 95% intervals (the range, of fewer than six samples). Total is "
    "upload, "
    "compute and download.";

std::string format_ratio(const std::optional<double>& ratio) {
  return ratio ? three_digits(*ratio) + 'x' : "";
}

/// What a reader must know of a row to trust its time.
void add_cautions(const Row& row, const std::string& prefix, std::vector<std::string>& notes) {
  if (!row.verified && !row.reason.empty()) notes.push_back(prefix + row.reason);
  if (!layout_of(row).empty()) notes.push_back(prefix + layout_of(row));
  if (row.disturbed) notes.push_back(prefix + "timed on busy cores");
}

std::set<std::string> cards_in(const Listing& listing) {
  std::set<std::string> cards;
  for (const ListedRow& listed : listing.rows) cards.insert(listed.row->device);
  cards.erase("");
  return cards;
}

TextRow headline_row(const Matchup& matchup, bool name_card) {
  const Row none;
  const Row& cpu = matchup.cpu != nullptr ? *matchup.cpu : none;
  const Row& gpu = matchup.gpu != nullptr ? *matchup.gpu : none;
  const Row& either = matchup.cpu != nullptr ? cpu : gpu;
  std::vector<std::string> notes;
  if (!matchup.gain.obstacle.empty()) notes.push_back("no ratio: " + matchup.gain.obstacle);
  add_cautions(cpu, "CPU: ", notes);
  add_cautions(gpu, "GPU: ", notes);
  std::string name = workload_name(either);
  if (matchup.gpu != nullptr && workload_name(gpu) != name) name += "; GPU: " + workload_name(gpu);
  return {name,
          precision_of(either),
          name_card ? gpu.device : "",
          cpu.threads > 0 ? std::to_string(cpu.threads) : "",
          format_timing(cpu.compute),
          format_timing(gpu.compute),
          format_timing(gpu.total),
          format_ratio(matchup.gain.compute),
          format_ratio(matchup.gain.total),
          fmt::format("{}", fmt::join(notes, "; "))};
}

Table headline_table(const Listing& listing) {
  Table table{{{"workload", "precision", "card", "CPU threads", "CPU compute", "GPU compute",
                "GPU total", "speedup, compute", "speedup, total", "note"}},
              3,
              fmt::format("Tuned against tuned; below 1x the CPU wins. {}", about_times)};
  const bool several = cards_in(listing).size() > 1;
  for (const Matchup& matchup : listing.matchups)
    table.rows.push_back(headline_row(matchup, several));
  return table;
}

Table table_of_rows(const Listing& listing) {
  Table table{{{"workload", "precision", "backend", "impl", "cell", "status", "threads", "compute",
                "total", "time over tuned", "of ceiling", "note"}},
              6,
              about_times};
  const bool several = cards_in(listing).size() > 1;
  for (const ListedRow& listed : listing.rows) {
    const Row& row = *listed.row;
    std::vector<std::string> notes;
    add_cautions(row, "", notes);
    table.rows.push_back({workload_name(row), precision_of(row),
                          several && !row.device.empty() ? row.device : row.backend, row.impl,
                          row.unit.empty() ? row.peer_version : row.flags + " ." + row.unit,
                          row.status, std::to_string(row.threads), format_timing(row.compute),
                          format_timing(row.total), format_ratio(listed.against_tuned.compute),
                          row.share ? fmt::format("{:.0f}% {}", 100 * *row.share, row.bound) : "",
                          fmt::format("{}", fmt::join(notes, "; "))});
  }
  return table;
}

Section section_about(const Listing& listing) {
  const ResultFile& first = *listing.files[0];
  Section section{first.machine.describe()};
  for (const std::string& card : cards_in(listing)) section.heading += "; " + card;
  std::set<std::string> days;
  std::set<std::string> gaps;
  for (const ResultFile* file : listing.files) {
    days.insert(file->date.substr(0, file->date.find('T')));
    for (const std::string& gap : gaps_in(*file)) gaps.insert(gap);
  }
  section.lines.push_back(fmt::format(
      "{} {}, measured on {}.", first.matrix.is_null() ? "Commit" : "The flag matrix at commit",
      first.commit, fmt::join(days, ", ")));
  if (!gaps.empty()) section.lines.push_back(fmt::format("Note: {}.", fmt::join(gaps, "; ")));
  return section;
}

}  // namespace

std::string format_timing(const std::optional<Timing>& timing) {
  if (!timing) return "";
  std::string middle = format_seconds(timing->median);
  if (timing->samples.size() < 2) return middle;
  const auto [low, high] = median_interval(timing->samples);
  const double scale = unit_for(timing->median).in_a_second;
  return fmt::format("{} ({}–{})", middle, three_digits(low * scale), three_digits(high * scale));
}

Document tabulate(std::span<const ResultFile> files, bool headline_only) {
  Document document;
  for (const Listing& listing : list_rows(files)) {
    Section& section = document.emplace_back(section_about(listing));
    const bool contested = std::ranges::any_of(listing.matchups, [](const Matchup& matchup) {
      return matchup.cpu != nullptr && matchup.gpu != nullptr;
    });
    if (contested) section.tables.push_back(headline_table(listing));
    if (listing.rows.empty()) {
      section.lines.emplace_back("It has no rows.");
    } else if (!contested || !headline_only) {
      section.tables.push_back(table_of_rows(listing));
    }
  }
  return document;
}

}  // namespace assay
