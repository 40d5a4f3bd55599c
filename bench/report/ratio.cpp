#include "bench/report/ratio.hpp"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>
#include <vector>

namespace assay {

double log_seconds(double seconds) { return std::log(std::max(seconds, 1e-9)); }

Ratio normal_ratio(double logarithm, double variance, double risk) {
  const double reach = quantile(complement(boost::math::normal(), risk / 2)) * std::sqrt(variance);
  return {std::exp(logarithm), std::exp(logarithm - reach), std::exp(logarithm + reach)};
}

Ratio paired_ratio(std::span<const double> a, std::span<const double> b, double risk) {
  std::vector<double> logs;
  for (size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    logs.push_back(log_seconds(a[i]) - log_seconds(b[i]));
  }
  std::ranges::sort(logs);
  const size_t cut = logs.size() / 5;
  const auto kept = std::span(logs).subspan(cut, logs.size() - (2 * cut));
  const auto mean = [](std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  };
  const double middle = mean(kept);

  for (double& value : logs) value = std::clamp(value, kept.front(), kept.back());
  const double centre = mean(logs);
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  const auto count = static_cast<double>(kept.size());
  const double reach = quantile(complement(boost::math::students_t(count - 1), risk / 2)) *
                       std::sqrt(squares / (count * (count - 1)));
  return {std::exp(middle), std::exp(middle - reach), std::exp(middle + reach)};
}

}  // namespace assay
