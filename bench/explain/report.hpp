#pragma once

#include "algorithms/algorithm.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

std::string as_text(const Explanation& found);

/// docs/explain.md gives the format.
Json as_json(const Explanation& found);

}  // namespace assay::explain
