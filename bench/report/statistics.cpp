#include "bench/report/statistics.hpp"

#include <cmath>
#include <numbers>

namespace assay {

Interval median_interval(std::vector<double> samples) {
  std::ranges::sort(samples);
  // How many samples lie below the true median is binomial. Logarithms keep 2^-n from vanishing.
  const auto n = static_cast<double>(samples.size());
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  std::size_t outside = 0;
  for (;; ++outside) {
    const auto count = static_cast<double>(outside);
    log_chance += std::log((n - count) / (count + 1));
    tail += std::exp(log_chance);
    if (tail > 0.025) return {samples[outside], samples[samples.size() - 1 - outside]};
  }
}

}  // namespace assay
