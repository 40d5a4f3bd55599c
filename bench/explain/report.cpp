#include "bench/explain/report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "bench/explain/timing.hpp"
#include "bench/flags/compile.hpp"
#include "bench/report/text_table.hpp"

namespace assay::explain {
namespace {

/// The host compiler and the flags that decide its code, without paths, macros and files.
std::string gist_of(const Words& host) {
  Words words{std::string(file_name(host.front()))};
  for (const Flag& flag : parse_compile(host).flags) {
    const Sense sense = flag.rule->effect.sense;
    if (sense == Sense::known || flag.rule->topic == optimisation_topic) words.push_back(flag.text);
  }
  return words.size() > 1 ? join_words(words) : words[0] + " with no flag for speed";
}

std::string sides_text(const Explanation& found) {
  std::vector<TextRow> rows;
  for (size_t i = 0; i < found.sides.size(); ++i) {
    const Side& side = found.sides[i];
    TextRow& row = rows.emplace_back(TextRow{side_names.at(i), side.given});
    if (side.host.empty()) {
      row.push_back(fmt::format("{} source{}", side.sources, side.sources == 1 ? "" : "s"));
    } else {
      row.push_back(format_seconds(side.seconds));
      row.push_back("host: " + gist_of(side.host));
    }
  }
  return align_columns(rows, 4);
}

const char* outputs_text(std::optional<bool> equal) {
  if (!equal) return "There is no steady output to compare.";
  return *equal ? "The outputs are equal." : "The outputs differ.";
}

std::string verdict_text(const Explanation& found) {
  if (!found.ratio) {
    const char* none = found.sides.size() > 1 ? " No difference is known to change the speed."
                                              : " Nothing is known to slow or break this build.";
    return fmt::format("Read from {}, not measured.{}\n", found.sides.size() > 1 ? "logs" : "a log",
                       found.causes.empty() ? none : "");
  }
  Ratio ratio = *found.ratio;
  const bool turned = ratio.differs() && ratio.value < 1;
  if (turned) ratio = {1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
  const char* start = "";
  if (found.conclusion == Conclusion::no_difference) start = "No difference: ";
  if (found.conclusion == Conclusion::unexplained) start = "Unexplained: ";
  return fmt::format("{}{} takes {:.2f}x as long as {} ({:.0f}% interval {:.2f} to {:.2f}). {}\n",
                     start, side_names.at(turned ? 1 : 0), ratio.value,
                     side_names.at(turned ? 0 : 1), 100 * (1 - risk), ratio.low, ratio.high,
                     outputs_text(found.outputs_equal));
}

std::string cause_text(const Cause& cause, const std::string& heading, bool alone) {
  std::vector<TextRow> rows;
  if (cause.share) {
    const std::string share = fmt::format("{:.0f}% of the gap", 100 * *cause.share);
    rows.push_back({"", "Share", share + (alone ? "" : " reopens without it")});
  }
  std::string sources;
  for (const std::string& path : cause.sources) {
    sources.append(sources.empty() ? "" : ", ").append(file_name(path));
  }
  for (const auto& [name, text] : {std::pair{"As in", &std::as_const(sources)},
                                   {"Fix", &cause.fix},
                                   {"CMake", &cause.cmake},
                                   {"Bazel", &cause.bazel}}) {
    if (!text->empty()) rows.push_back({"", name, *text});
  }
  return fmt::format("\n{} {}.\n{}", heading, cause.text, align_columns(rows, 3));
}

std::string list_text(const char* heading, const Words& items) {
  constexpr size_t most = 16;
  if (items.empty()) return {};
  return fmt::format(
      "{}: {}{}\n", heading, fmt::join(std::span(items).first(std::min(items.size(), most)), ", "),
      items.size() > most ? fmt::format(", and {} more (see --json)", items.size() - most) : "");
}

template <class T>
Json or_null(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json cause_json(const Cause& cause) {
  Json json = Json::object();
  for (const auto& [key, text] : {std::pair{"flag", &cause.flag},
                                  {"symbol", &cause.symbol},
                                  {"text", &cause.text},
                                  {"origin", &cause.origin},
                                  {"fix", &cause.fix},
                                  {"cmake", &cause.cmake},
                                  {"bazel", &cause.bazel}}) {
    if (!text->empty()) json[key] = *text;
  }
  if (cause.share) json["share"] = *cause.share;
  if (!cause.sources.empty()) json["sources"] = cause.sources;
  return json;
}

Json side_json(const Side& side) {
  if (side.host.empty()) return {{"log", side.given}, {"sources", side.sources}};
  return {{"command", side.given},
          {"host", join_words(side.host)},
          {"device", side.device},
          {"environment", side.environment},
          {"seconds", side.seconds}};
}

}  // namespace

std::string as_text(const Explanation& found) {
  std::string text = sides_text(found) + '\n' + verdict_text(found);
  const bool alone = found.causes.size() == 1;
  for (size_t i = 0; i < found.causes.size(); ++i) {
    text += cause_text(found.causes[i], alone && found.ratio ? "Cause:" : fmt::format("{}.", i + 1),
                       alone);
  }
  std::string rest;
  if (found.share && !alone)
    rest = fmt::format("Together they close {:.0f}% of the gap.\n", 100 * *found.share);
  rest += list_text(found.ratio ? "Not ruled out" : "Of unknown effect", found.undecided);
  rest += list_text(found.ratio ? "No effect" : "Harmless", found.no_effect);
  for (const std::string& note : found.notes) rest += fmt::format("Note: {}.\n", note);
  if (!rest.empty()) text += '\n' + rest;
  // A log's own control characters must not reach the terminal.
  std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' && c != '\n'; }, ' ');
  return text;
}

Json as_json(const Explanation& found) {
  constexpr std::array verdicts{"explained", "no difference", "unexplained", "read"};
  Json json{{"verdict", verdicts.at(static_cast<size_t>(found.conclusion))},
            {"measured", found.ratio.has_value()},
            {"ratio", found.ratio ? Json(found.ratio->value) : Json()},
            {"interval", found.ratio ? Json{found.ratio->low, found.ratio->high} : Json()},
            {"outputs_equal", or_null(found.outputs_equal)},
            {"causes", Json::array()},
            {"share", or_null(found.share)},
            {"no_effect", found.no_effect},
            {"undecided", found.undecided},
            {"notes", found.notes}};
  for (const Cause& cause : found.causes) json["causes"].push_back(cause_json(cause));
  for (size_t i = 0; i < found.sides.size(); ++i)
    json[i == 0 ? "a" : "b"] = side_json(found.sides[i]);
  return json;
}

}  // namespace assay::explain
