#pragma once

#include <span>

namespace assay {

/// Times within this ratio are called level.
inline constexpr double level_within = 1.05;

/// One side's time over the other's, and its confidence interval.
struct Ratio {
  double value = 1;
  double low = 0;
  double high = 0;

  /// Whether the sides are neither level nor within the noise of each other.
  [[nodiscard]] bool differs() const {
    return (low > 1 && value > level_within) || (high < 1 && value < 1 / level_within);
  }
  /// Whether the interval is too wide to call the sides level, and yet shows no difference.
  [[nodiscard]] bool unclear() const {
    constexpr double widest = 1.25;
    return !differs() && (high > widest || low < 1 / widest);
  }
};

/// From three or more pairs of times, each pair taken close together. The true ratio lies outside
/// the interval with the chance `risk`. It is Tukey and McLaughlin's interval for the 20% trimmed
/// mean of the logarithms, so a few disturbed runs do not move it.
Ratio paired_ratio(std::span<const double> a, std::span<const double> b, double risk);

}  // namespace assay
