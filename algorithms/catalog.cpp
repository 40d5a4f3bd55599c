#include <algorithm>
#include <array>

#include "algorithms/algorithm.hpp"
#include "algorithms/itemsets/workload.hpp"
#include "algorithms/kmeans/workload.hpp"
#include "algorithms/vector/workload.hpp"

namespace assay {

std::span<const Algorithm> catalog() {
  static const std::array algorithms{
      kmeans::algorithm(),
      itemsets::algorithm(),
      vectors::algorithm(),
  };
  return algorithms;
}

Names algorithm_names() {
  Names names;
  for (const Algorithm& algorithm : catalog()) names.emplace_back(algorithm.name);
  return names;
}

const Algorithm& find_algorithm(const std::string& name) {
  require_one_of("algo", name, algorithm_names());
  return *std::ranges::find(catalog(), name, &Algorithm::name);
}

}  // namespace assay
