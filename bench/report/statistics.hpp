#pragma once

#include <algorithm>
#include <vector>

namespace assay {

/// Interpolates between the two nearest of `samples`, which must not be empty.
inline double quantile(std::vector<double> samples, double fraction) {
  std::ranges::sort(samples);
  const double position = fraction * static_cast<double>(samples.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const double above = samples[std::min(below + 1, samples.size() - 1)];
  return samples[below] + ((above - samples[below]) * (position - static_cast<double>(below)));
}

inline double median(const std::vector<double>& samples) { return quantile(samples, 0.5); }

struct Interval {
  double low = 0;
  double high = 0;
};

/// Two of `samples` that hold the true median with a chance of 95% or more, whatever their
/// distribution. Fewer than six cannot promise that, and give their range.
Interval median_interval(std::vector<double> samples);

}  // namespace assay
