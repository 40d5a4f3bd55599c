// What the regression gate finds for each case, and how that becomes its verdict.
#pragma once

#include <array>

#include "bench/report/ratio.hpp"
#include "bench/report/results.hpp"
#include "datasets/base/error.hpp"

namespace assay::gate {

/// The chance of an alarm from one pass over cases that have not changed at all.
inline constexpr double risk = 0.02;

inline const std::vector<std::string> phases{"compute", "total"};

/// The gravest first.
enum class Outcome : std::uint8_t {
  failed,
  slower,
  uncompared,
  unclear,
  faster,
  level,
  unjudged,
  added
};

struct Finding {
  std::string name;
  Outcome outcome = Outcome::uncompared;
  std::string note{};
  std::optional<Row> before{};
  std::optional<Row> after{};
  std::optional<Ratio> ratio{};  ///< New over old, in the phase that decided.
  std::string phase{};

  [[nodiscard]] bool same_code() const;
  [[nodiscard]] bool busy() const;
};

struct Comparison {
  double bound = level_within;  ///< One and the least effect.
  std::vector<Finding> findings{};
  std::vector<std::string> notes{};

  /// Never `ok` unless something was compared, and every old case was.
  [[nodiscard]] Exit status() const;
};

/// Two rows of one case; one may be null. If they can be compared, it is `level` until judged.
Finding match(const Row* before, const Row* after);

/// Decides a finding from its ratio in each of `phases`, or in the first alone.
void judge(Finding& finding, std::span<const Ratio> ratios, double bound);

/// `spread` is the least by which two runs of one cell are taken to differ, as a standard deviation
/// of the logarithm of each one's time.
Comparison compare_files(const ResultFile& before, const ResultFile& after, double bound,
                         double spread);

}  // namespace assay::gate
