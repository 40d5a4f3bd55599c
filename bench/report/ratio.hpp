#pragma once

#include <span>

namespace assay {

/// Times within this ratio are called level.
inline constexpr double level_within = 1.05;

/// An interval that reaches beyond this is too wide to say that two times are within `bound`.
inline double widest_level(double bound) { return bound + 0.2; }

/// One side's time over the other's, and its confidence interval.
struct Ratio {
  double value = 1;
  double low = 0;
  double high = 0;

  /// Whether the sides are neither within `bound` nor within the noise of each other.
  [[nodiscard]] bool differs(double bound = level_within) const {
    return (low > 1 && value > bound) || (high < 1 && value < 1 / bound);
  }
  /// Whether the interval is too wide to call the sides level, and yet shows no difference.
  [[nodiscard]] bool unclear(double bound = level_within) const {
    return !differs(bound) && (high > widest_level(bound) || low < 1 / widest_level(bound));
  }
};

/// A time of zero counts as a nanosecond.
double log_seconds(double seconds);

/// From an estimate of its logarithm that is normal with a known variance.
Ratio normal_ratio(double logarithm, double variance, double risk);

/// From three or more pairs of times, each pair taken close together. The true ratio lies outside
/// the interval with the chance `risk`. It is Tukey and McLaughlin's interval for the 20% trimmed
/// mean of the logarithms, so a few disturbed runs do not move it.
Ratio paired_ratio(std::span<const double> a, std::span<const double> b, double risk);

}  // namespace assay
