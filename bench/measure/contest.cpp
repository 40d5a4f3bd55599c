#include "bench/measure/contest.hpp"

#include <algorithm>
#include <random>

#include "bench/report/statistics.hpp"

namespace assay {
namespace {

constexpr std::array timed_phases{"upload", "compute", "download", "total"};
constexpr int stages = 3;

bool timed(const Entrant& entrant) { return entrant.measurement.exit == Exit::ok; }

/// The first process is not a sample: it sets the repeats, and meets what is cold.
void calibrate(Measurer& measurer, Entrant& entrant) {
  constexpr double seconds_a_process = 0.02;
  entrant.measurement = measurer.measure(entrant.cell, 1);
  if (!timed(entrant)) return;
  Json& seconds = entrant.measurement.row.at("seconds");
  const double each = seconds.at("total").at("median");
  entrant.repeats = static_cast<size_t>(std::clamp(seconds_a_process / each, 1.0, 9.0));
  for (const char* phase : timed_phases) seconds[phase]["samples"] = Json::array();
}

void add_sample(Measurer& measurer, Entrant& entrant) {
  if (!timed(entrant)) return;
  Measurement next = measurer.measure(entrant.cell, entrant.repeats);
  if (next.exit != Exit::ok) {
    entrant.measurement = std::move(next);
    return;
  }
  Json& row = entrant.measurement.row;
  if (next.row.at("answer") != row.at("answer")) row["answer_varies"] = true;
  for (const char* phase : timed_phases) {
    Json& timing = row["seconds"][phase];
    timing["samples"].push_back(next.row.at("seconds").at(phase).at("median"));
    timing["median"] = median(timing["samples"]);
  }
}

/// Sets the ratios. True if one is neither level nor clearly not.
bool compare_heat(Heat& heat, double risk) {
  const auto times = [](const Entrant& entrant) -> std::vector<double> {
    return entrant.measurement.row.at("seconds").at("compute").at("samples");
  };
  bool doubt = false;
  for (Entrant& entrant : std::span(heat).subspan(1)) {
    entrant.ratio.reset();
    if (!timed(entrant) || !timed(heat[0])) continue;
    const Ratio ratio = paired_ratio(times(entrant), times(heat[0]), risk);
    doubt |= !ratio.differs() && std::max(ratio.value, 1 / ratio.value) > level_within;
    doubt |= ratio.unclear() && !same_code(entrant, heat[0]);
    entrant.ratio = ratio;
  }
  return doubt;
}

template <class Range>
auto shuffled_pointers(Range& range, std::mt19937& random) {
  std::vector<std::ranges::range_value_t<Range>*> pointers;
  pointers.reserve(range.size());
  for (auto& each : range) pointers.push_back(&each);
  std::ranges::shuffle(pointers, random);
  return pointers;
}

}  // namespace

bool same_code(const Entrant& a, const Entrant& b) {
  return a.measurement.row.at("cell").at("code_hash") ==
         b.measurement.row.at("cell").at("code_hash");
}

void run_contest(Measurer& measurer, std::vector<Heat>& heats, size_t rounds, double risk,
                 Progress& progress) {
  for (Heat& heat : heats) {
    for (Entrant& entrant : heat) calibrate(measurer, entrant);
  }
  std::mt19937 random(std::random_device{}());
  std::vector<Heat*> open = shuffled_pointers(heats, random);
  for (int stage = 0; stage < stages; ++stage) {
    progress.total = progress.done + (rounds * open.size());
    for (size_t round = 0; round < rounds; ++round) {
      std::ranges::shuffle(open, random);
      for (Heat* heat : open) {
        for (Entrant* entrant : shuffled_pointers(*heat, random)) add_sample(measurer, *entrant);
        ++progress.done;
      }
    }
    // Each look at the ratios takes its share of the risk.
    std::erase_if(open, [&](Heat* heat) { return !compare_heat(*heat, risk / stages); });
  }
  // That is of the first process alone.
  for (Heat& heat : heats) {
    for (Entrant& entrant : heat) entrant.measurement.row.erase("rate");
  }
}

}  // namespace assay
