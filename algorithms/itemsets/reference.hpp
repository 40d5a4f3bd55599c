#pragma once

#include <optional>

#include "algorithms/itemsets/problem.hpp"

namespace assay::itemsets {

/// The answer by the definition, set by set; nothing if that takes more than `steps` looks at an
/// item of a basket.
std::optional<Answer> reference_answer(const Input& input, u64 steps);

}  // namespace assay::itemsets
