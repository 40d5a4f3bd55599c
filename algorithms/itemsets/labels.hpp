// What cells get of the items' names.
#pragma once

#include <string>
#include <vector>

#include "datasets/base/shared_memory.hpp"

namespace assay::itemsets {

/// An `Item` for each name. Keys come from names, so a hash does not depend on the file's format.
SharedMemory facts_of(const std::vector<std::string>& names);

/// The `label_starts` and `labels` of an `Input`.
struct Labels {
  Labels(const std::vector<std::string>& names, bool csv);

  SharedMemory starts;
  SharedMemory text;
};

}  // namespace assay::itemsets
