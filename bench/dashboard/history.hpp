// Each case's times by commit, and what happened to them.
#pragma once

#include "bench/dashboard/archive.hpp"
#include "bench/dashboard/changes.hpp"

namespace assay::dashboard {

/// One case at one commit, from all its files.
struct Point {
  size_t commit = 0;
  /// The newest of its best rows; null if its work ran without this series' card.
  const Row* row = nullptr;
  const Row* failure = nullptr;  ///< A row that failed, even if others did not.
  size_t runs = 0;               ///< The verified, undisturbed rows: the only evidence.
  /// Their medians; with no such rows, the times of `row`. 0 if there is none.
  double compute = 0;
  double total = 0;
  double fitted_compute = 0;
  double fitted_total = 0;
};

struct Finding {
  enum class Kind : std::uint8_t { step, drift, suspect, failed, inaccurate, card_gone };
  Kind kind = Kind::step;
  size_t from = 0;  ///< Places among the series' points.
  size_t to = 0;
  double ratio = 1;       ///< The time after over the time before; 1 for a fault.
  bool in_total = false;  ///< Whether it shows only in the time with transfers.
  bool undone = false;
};

struct Series {
  const Entry* newest = nullptr;
  std::vector<Point> points;
  std::vector<Finding> findings;
};

/// Indexed by `Entry::series`.
std::vector<Series> find_histories(const Archive& archive);

/// The most commits in any series.
size_t longest_history(const std::vector<Series>& histories);

/// Whether something of ours, and not a peer's, got worse beyond doubt and still is.
bool is_alarm(const Series& series, const Finding& finding);

struct Alarm {
  const Series* series = nullptr;
  const Finding* finding = nullptr;
};

/// Faults first, and then the largest losses.
std::vector<Alarm> alarms_of(const std::vector<Series>& histories);

/// As in "21% slower at 1a2b3c".
std::string describe(const Archive& archive, const Series& series, const Finding& finding);

/// The builds on either side of a change of speed, and what differs. Empty for a fault.
struct BuildChange {
  const Row* before = nullptr;
  const Row* after = nullptr;
  std::string text;
};

BuildChange build_change(const Series& series, const Finding& finding);

}  // namespace assay::dashboard
