#include <array>

#include "algorithms/algorithm.hpp"
#include "algorithms/itemsets/workload.hpp"
#include "algorithms/kmeans/workload.hpp"
#include "algorithms/vector/workload.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {

std::span<const Algorithm> catalog() {
  static const std::array algorithms{
      kmeans::algorithm(),
      itemsets::algorithm(),
      vectors::algorithm(),
  };
  return algorithms;
}

const Algorithm& find_algorithm(const std::string& name) {
  std::vector<std::string> names;
  for (const Algorithm& algorithm : catalog()) {
    if (algorithm.name == name) return algorithm;
    names.emplace_back(algorithm.name);
  }
  fail(Exit::usage, "--algo is {}; it must be one of {}", printable(name), fmt::join(names, ", "));
}

}  // namespace assay
