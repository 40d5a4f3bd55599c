#include "bench/gate/summary.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <sstream>

#include "bench/report/statistics.hpp"
#include "bench/toolchain/command.hpp"

namespace assay::gate {
namespace {

const char* word_for(Outcome outcome) {
  constexpr std::array words{"failed", "slower", "not compared", "unclear",
                             "faster", "level",  "not judged",   "new"};
  return words.at(static_cast<size_t>(outcome));
}

const char* verdict_for(Exit status) {
  if (status == Exit::failed) return "Failed";
  if (status == Exit::regression) return "Regression";
  return status == Exit::ok ? "No regression" : "Inconclusive";
}

std::string percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

std::optional<double> time_in(const std::optional<Row>& row, const std::string& phase) {
  if (!row) return std::nullopt;
  const auto& timing = phase == "total" ? row->total : row->compute;
  return timing ? std::optional(timing->median) : std::nullopt;
}

/// For each case, the least loss that its interval would have told from none.
std::vector<double> resolutions(const Comparison& comparison) {
  std::vector<double> least;
  for (const Finding& finding : comparison.findings) {
    if (finding.ratio) least.push_back((finding.ratio->value / finding.ratio->low) - 1);
  }
  return least;
}

/// The words of `command` that `other` lacks.
Words only_in(const std::string& command, const std::string& other) {
  const auto words_of = [](const std::string& text) {
    std::istringstream stream(text);
    return Words(std::istream_iterator<std::string>(stream), {});
  };
  Words words = words_of(command);
  for (const std::string& word : words_of(other)) std::erase(words, word);
  return words;
}

std::string what_changed(const Row& before, const Row& after) {
  std::string line = "is the same";
  if (before.command != after.command) {
    const Words gained = only_in(after.command, before.command);
    const Words lost = only_in(before.command, after.command);
    Words parts;
    if (!gained.empty()) parts.push_back(fmt::format("gained {}", fmt::join(gained, " ")));
    if (!lost.empty()) parts.push_back(fmt::format("lost {}", fmt::join(lost, " ")));
    line = parts.empty() ? fmt::format("was {} and is {}", before.command, after.command)
                         : fmt::format("{}", fmt::join(parts, " and "));
  }
  if (before.threads != after.threads)
    line += fmt::format("; threads went from {} to {}", before.threads, after.threads);
  if (before.code_hash.empty() || after.code_hash.empty()) return "The builds are not recorded.";
  const std::string code =
      before.code_hash == after.code_hash
          ? "is the same, so look to the machine, its driver or its libraries"
          : fmt::format("went from {} to {}", before.code_hash, after.code_hash);
  return fmt::format("The compile line {}; the code hash {}.", line, code);
}

TextRow case_row(const Finding& finding) {
  TextRow row{finding.name, word_for(finding.outcome), finding.phase};
  for (const auto* side : {&finding.before, &finding.after}) {
    const auto time = time_in(*side, finding.phase);
    row.push_back(time ? format_seconds(*time) : "");
  }
  const auto& ratio = finding.ratio;
  row.push_back(ratio ? percent(ratio->value) : "");
  row.push_back(ratio ? fmt::format("{} to {}", percent(ratio->low), percent(ratio->high)) : "");
  row.emplace_back(finding.same_code() ? "same" : "");
  if (ratio && finding.after && !finding.after->code_hash.empty() && !finding.same_code())
    row.back() = "changed";
  row.push_back(finding.note);
  return row;
}

std::string tally(const std::vector<Finding>& findings) {
  std::map<Outcome, size_t> counts;
  for (const Finding& finding : findings) ++counts[finding.outcome];
  Words parts;
  for (const auto& [outcome, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, word_for(outcome)));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

Document summarise(const Comparison& comparison) {
  std::vector<Finding> findings = comparison.findings;
  std::ranges::stable_sort(findings, {}, &Finding::outcome);
  const std::vector<double> least = resolutions(comparison);
  Words counts{tally(findings), least.empty() ? "nothing was compared" : ""};
  std::erase(counts, "");
  Section section{fmt::format("{}: {}", verdict_for(comparison.status()), fmt::join(counts, "; "))};
  Table table{{{"case", "outcome", "phase", "old", "new", "change", "interval", "code", "note"}},
              3};
  for (const Finding& finding : findings) {
    table.rows.push_back(case_row(finding));
    if (finding.outcome > Outcome::slower || !finding.before || !finding.after) continue;
    section.lines.push_back(fmt::format(
        "{}: {}. {}", finding.name,
        finding.ratio ? percent(finding.ratio->value) + " in " + finding.phase : "it failed",
        what_changed(*finding.before, *finding.after)));
  }
  section.lines.append_range(comparison.notes);
  if (std::ranges::any_of(findings, &Finding::busy)) {
    section.lines.emplace_back(
        "The cores were busy, which can hide a loss. Stop other programs, or give fewer "
        "--threads.");
  }
  if (!least.empty()) {
    table.caption = fmt::format(
        "These runs resolve a change of {:.1f}% in the median case, and of {:.1f}% in the "
        "noisiest. "
        "Changes under {:.3g}% count as level. The intervals hold together with {:.0f}% "
        "confidence.",
        100 * median(least), 100 * std::ranges::max(least), 100 * (comparison.bound - 1),
        100 * (1 - risk));
  }
  if (!findings.empty()) section.tables.push_back(table);
  return {section};
}

Json describe(const Comparison& comparison) {
  Json cases = Json::array();
  for (const Finding& finding : comparison.findings) {
    Json& entry = cases.emplace_back(Json{
        {"name", finding.name}, {"outcome", word_for(finding.outcome)}, {"note", finding.note}});
    if (const auto& ratio = finding.ratio) {
      entry.update({{"phase", finding.phase},
                    {"ratio", ratio->value},
                    {"low", ratio->low},
                    {"high", ratio->high}});
    }
    for (const auto& [key, row] : {std::pair{"old", &finding.before}, {"new", &finding.after}}) {
      if (!*row) continue;
      entry[key] = {{"command", (*row)->command}, {"code_hash", (*row)->code_hash}};
      if (const auto time = time_in(*row, finding.phase)) entry[key]["seconds"] = *time;
    }
  }
  const std::vector<double> least = resolutions(comparison);
  return {{"verdict", verdict_for(comparison.status())},
          {"status", comparison.status()},
          {"min_effect", comparison.bound - 1},
          {"resolution", least.empty() ? Json() : Json(median(least))},
          {"notes", comparison.notes},
          {"cases", cases}};
}

}  // namespace assay::gate
