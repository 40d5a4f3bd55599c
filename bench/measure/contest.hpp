// Compares cells whose times may be close. Two processes of one cell can differ by more than its
// repeats within either, so a sample here is a whole process.
#pragma once

#include "bench/measure/measure.hpp"
#include "bench/report/ratio.hpp"

namespace assay {

struct Entrant {
  CellFile cell;
  /// Of its first process. Each phase's samples are the medians of the later ones.
  Measurement measurement{};
  size_t repeats = 1;  ///< In a process.
  /// Its compute over that of its heat's first entrant, if both have times.
  std::optional<Ratio> ratio{};
};

/// Of two that have run.
bool same_code(const Entrant& a, const Entrant& b);

/// Cells that run one straight after the other in each round, and are compared with the first.
using Heat = std::vector<Entrant>;

/// Runs each heat `rounds` times, with heats and their entrants in a new random order each round. A
/// heat that may hold a difference gets up to twice as many more. `risk` is the chance that a
/// ratio's interval misses.
void run_contest(Measurer& measurer, std::vector<Heat>& heats, size_t rounds, double risk,
                 Progress& progress);

}  // namespace assay
