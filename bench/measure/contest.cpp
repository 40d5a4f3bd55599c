#include "bench/measure/contest.hpp"

#include <algorithm>
#include <random>

#include "bench/report/statistics.hpp"

namespace assay {
namespace {

constexpr std::array timed_phases{"upload", "compute", "download", "total"};
constexpr int stages = 3;

bool timed(const Entrant& entrant) { return entrant.measurement.exit == Exit::ok; }

/// The first process is not a sample: it sets the repeats, and meets what is cold. The whole heat
/// takes one count, as a median of more repeats is of warmer ones, and on busy cores far apart.
void calibrate(Measurer& measurer, Heat& heat, double seconds_a_process) {
  double fitting = 9;
  for (Entrant& entrant : heat) {
    entrant.measurement = measurer.measure(entrant.cell, 1);
    if (!timed(entrant)) continue;
    Json& seconds = entrant.measurement.row.at("seconds");
    const double each = seconds.at("total").at("median");
    fitting = std::clamp(seconds_a_process / each, 1.0, fitting);
    for (const char* phase : timed_phases) seconds[phase]["samples"] = Json::array();
  }
  for (Entrant& entrant : heat) entrant.repeats = static_cast<size_t>(fitting);
}

void add_sample(Measurer& measurer, Entrant& entrant) {
  if (!timed(entrant)) return;
  Measurement next = measurer.measure(entrant.cell, entrant.repeats);
  if (next.exit != Exit::ok) {
    entrant.measurement = std::move(next);
    return;
  }
  Json& row = entrant.measurement.row;
  if (row.at("verified") && next.row.at("status") != "exact") {
    for (const char* key : {"status", "verified", "reason", "error"}) {
      if (next.row.contains(key)) row[key] = next.row.at(key);
    }
  }
  if (next.row.at("answer") != row.at("answer")) row["answer_varies"] = true;
  entrant.waits.push_back(next.row.at("waited"));
  row["waited"] = median(entrant.waits);
  row["processes"] = entrant.waits.size();
  for (const char* phase : timed_phases) {
    Json& timing = row["seconds"][phase];
    timing["samples"].push_back(next.row.at("seconds").at(phase).at("median"));
    timing["median"] = median(timing["samples"]);
  }
}

/// Sets the ratios. True if one is neither level nor clearly not.
bool compare_heat(Heat& heat, const Rules& rules) {
  bool doubt = false;
  for (Entrant& entrant : std::span(heat).subspan(1)) {
    entrant.ratios.clear();
    if (!timed(entrant) || !timed(heat[0])) continue;
    for (const std::string& phase : rules.phases) {
      const auto times = [&](const Entrant& side) -> std::vector<double> {
        return side.measurement.row.at("seconds").at(phase).at("samples");
      };
      // Each look at the ratios takes its share of the risk.
      const Ratio ratio = paired_ratio(times(entrant), times(heat[0]), rules.risk / stages);
      doubt |= !ratio.differs(rules.bound) && std::max(ratio.value, 1 / ratio.value) > rules.bound;
      doubt |= ratio.unclear(rules.bound) && !same_code(entrant, heat[0]);
      entrant.ratios.push_back(ratio);
    }
  }
  return doubt;
}

std::vector<Entrant*> in_random_order(Heat& heat, std::mt19937& random) {
  std::vector<Entrant*> order;
  for (Entrant& entrant : heat) order.push_back(&entrant);
  std::ranges::shuffle(order, random);
  return order;
}

}  // namespace

bool same_code(const Entrant& a, const Entrant& b) {
  return a.measurement.row.at("cell").at("code_hash") ==
         b.measurement.row.at("cell").at("code_hash");
}

void run_contest(Measurer& measurer, std::vector<Heat>& heats, const Rules& rules,
                 Progress& progress) {
  std::vector<Heat*> open;
  for (Heat& heat : heats) {
    calibrate(measurer, heat, rules.seconds);
    open.push_back(&heat);
  }
  std::mt19937 random(std::random_device{}());
  progress.done = 0;
  for (int stage = 0; stage < stages; ++stage) {
    progress.total = progress.done + (rules.rounds * open.size());
    for (size_t round = 0; round < rules.rounds; ++round) {
      std::ranges::shuffle(open, random);
      for (Heat* heat : open) {
        for (Entrant* entrant : in_random_order(*heat, random)) add_sample(measurer, *entrant);
        ++progress.done;
      }
    }
    std::erase_if(open, [&](Heat* heat) { return !compare_heat(*heat, rules); });
  }
  for (Heat& heat : heats) {
    for (Entrant& entrant : heat) {
      if (timed(entrant)) measurer.add_rate(entrant.cell, entrant.measurement);
    }
  }
}

}  // namespace assay
