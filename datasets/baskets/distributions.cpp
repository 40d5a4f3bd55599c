#include "datasets/baskets/distributions.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace assay {

double exponential(double unit) {
  int exponent = 0;
  const double fraction = std::frexp(1 - unit, &exponent);
  // -log(fraction) is 2 atanh(z), and z is a third at most.
  const double z = (1 - fraction) / (1 + fraction);
  double series = 0;
  for (int k = 31; k > 0; k -= 2) series = (series * z * z) + (1.0 / k);
  return greater(0.0, (2 * z * series) - (exponent * std::numbers::ln2));
}

WeightedChoice::WeightedChoice(std::vector<double> weights) : cells_(weights.size()) {
  const double mean =
      std::accumulate(weights.begin(), weights.end(), 0.0) / static_cast<double>(weights.size());
  std::vector<u32> light;
  std::vector<u32> heavy;
  for (u32 i = 0; i < weights.size(); ++i) {
    cells_[i] = {0, i};
    weights[i] /= mean;
    (weights[i] < 1 ? light : heavy).push_back(i);
  }
  while (!light.empty() && !heavy.empty()) {
    const u32 taker = light.back();
    const u32 giver = heavy.back();
    light.pop_back();
    cells_[taker] = {static_cast<u32>(weights[taker] * 0x1p32), giver};
    weights[giver] -= 1 - weights[taker];
    if (weights[giver] < 1) {
      heavy.pop_back();
      light.push_back(giver);
    }
  }
}

WeightedChoice poisson_sizes(size_t mean, size_t most) {
  const auto rate = static_cast<double>(mean - 1);
  // Each weight follows from its neighbour's, outwards from the mode.
  std::vector<double> weights(mean + 1);
  weights[mean] = 1;
  for (size_t size = mean; size > 1; --size) {
    weights[size - 1] = weights[size] * static_cast<double>(size - 1) / rate;
  }
  double weight = 1;
  for (size_t size = mean + 1; weight > 1e-12; ++size) {
    weight *= rate / static_cast<double>(size - 1);
    if (size <= most) weights.push_back(0);
    weights.back() += weight;
  }
  return WeightedChoice(std::move(weights));
}

}  // namespace assay
