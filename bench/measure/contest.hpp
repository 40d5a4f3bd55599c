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
  size_t repeats = 1;           ///< In a process.
  std::vector<double> waits{};  ///< Each process's `waited`.
  /// For each phase of the rules, its time over that of its heat's first entrant; none unless both
  /// have times.
  std::vector<Ratio> ratios{};
};

/// Of two that have run.
bool same_code(const Entrant& a, const Entrant& b);

/// Cells that run one straight after the other in each round, and are compared with the first.
using Heat = std::vector<Entrant>;

struct Rules {
  size_t rounds = 0;
  double risk = 0;              ///< The chance that a ratio's interval misses.
  double bound = level_within;  ///< Times within this ratio are level.
  std::vector<std::string> phases{"compute"};
  double seconds = 0.02;  ///< What the slowest entrant's repeats should fill, if nine can.
};

/// Runs each heat for the rules' rounds, with heats and their entrants in a new random order each
/// round. A heat that may hold a difference gets up to twice as many more.
void run_contest(Measurer& measurer, std::vector<Heat>& heats, const Rules& rules,
                 Progress& progress);

}  // namespace assay
