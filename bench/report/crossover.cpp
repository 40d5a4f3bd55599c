#include "bench/report/crossover.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bench/report/ratio.hpp"
#include "bench/report/terminal.hpp"
#include "bench/report/text_table.hpp"

namespace assay {
namespace {

struct Measure {
  const char* field;  ///< Of a row's `seconds`.
  const char* phrase;
};
constexpr std::array measures{Measure{"compute", "with the data already on the card"},
                              Measure{"total", "with transfers"},
                              Measure{"cold", "from a cold start"}};

/// The verified tuned time of `backend` at one size, or null.
Json time_at(const Json& rows, const Json& op, const Json& n, const char* backend,
             const char* field) {
  for (const Json& row : rows) {
    const Json& work = row.at("workload");
    if (work.value("op", Json()) != op || work.at("n") != n) continue;
    if (row.at("backend") != backend || row.at("impl") != "tuned" || !row.at("verified")) continue;
    const Json& time = row.at("seconds").at(field);
    return time.is_object() ? time.at("median") : time;
  }
  return {};
}

std::string curve_table(const Json& rows, const Json& curve) {
  std::vector<TextRow> table{{"n"}};
  for (const Json& n : curve.at("sizes")) {
    TextRow line{n.dump()};
    for (const Measure& measure : measures) {
      for (const char* backend : {"cpu", "gpu"}) {
        const Json time = time_at(rows, curve.at("op"), n, backend, measure.field);
        if (table.size() == 1) table[0].push_back(fmt::format("{} {}", backend, measure.field));
        line.push_back(time.is_null() ? "" : format_seconds(time));
      }
    }
    table.push_back(line);
  }
  return align_columns(without_empty_columns(table), 0);
}

std::string conclusion(const Json& curve) {
  if (curve.at("compared").is_null()) {
    return "No crossover: it needs verified times from both the CPU and the GPU; see the notes "
           "above.";
  }
  std::vector<std::string> parts;
  for (const Measure& measure : measures) {
    const Json& from = curve.at(measure.field);
    const bool level = from.is_null() && curve.at("level").at(measure.field);
    const char* otherwise = level ? "the two end level" : "the CPU wins";
    parts.push_back(
        fmt::format("{}, {}", measure.phrase,
                    from.is_null() ? otherwise : "the GPU wins from n = " + from.dump()));
  }
  return fmt::format("Verdict, up to n = {}: {}.", curve.at("compared").dump(),
                     fmt::join(parts, "; "));
}

}  // namespace

Json find_crossovers(const Json& rows) {
  Json curves = Json::array();
  for (const Json& row : rows) {
    const Json op = row.at("workload").value("op", Json());
    if (curves.empty() || curves.back().at("op") != op) {
      curves.push_back({{"op", op}, {"sizes", Json::array()}, {"compared", nullptr}});
    }
    Json& curve = curves.back();
    const Json& n = row.at("workload").at("n");
    if (!curve["sizes"].empty() && curve["sizes"].back() == n) continue;
    curve["sizes"].push_back(n);
    for (const Measure& measure : measures) {
      const Json cpu = time_at(rows, op, n, "cpu", measure.field);
      const Json gpu = time_at(rows, op, n, "gpu", measure.field);
      if (!curve.contains(measure.field)) curve[measure.field] = nullptr;
      if (cpu.is_null() || gpu.is_null()) continue;
      curve["compared"] = n;
      curve["level"][measure.field] =
          std::max(cpu, gpu) < std::min(cpu, gpu).get<double>() * level_within;
      if (cpu < gpu.get<double>() * level_within) {
        curve[measure.field] = nullptr;
      } else if (curve[measure.field].is_null()) {
        curve[measure.field] = n;
      }
    }
  }
  return curves;
}

std::string sweep_report(const Json& file) {
  std::string text = heading(file, "");
  for (const Json& row : file.at("results")) {
    if (row.at("verified")) continue;
    text += fmt::format("  {} at n = {}: {}\n", row.at("backend").get<std::string>(),
                        row.at("workload").at("n").dump(), row.at("reason").get<std::string>());
  }
  for (const Json& curve : file.at("crossovers")) {
    text +=
        curve.at("op").is_null() ? "\n" : fmt::format("\n{}\n", curve.at("op").get<std::string>());
    text += fmt::format("{}\n{}\n", curve_table(file.at("results"), curve), conclusion(curve));
  }
  return text;
}

}  // namespace assay
