#pragma once

#include "algorithms/itemsets/sample.hpp"
#include "algorithms/verdict.hpp"

namespace assay::itemsets {

/// Checks the evidence against `sample`, and the answer against the reference if that takes no more
/// than `steps`.
Verdict verify(const Input& input, const Sample& sample, const Answer& answer,
               const Evidence& evidence, u64 steps);

}  // namespace assay::itemsets
