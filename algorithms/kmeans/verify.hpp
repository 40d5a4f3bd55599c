#pragma once

#include "algorithms/cell.hpp"
#include "algorithms/verdict.hpp"

namespace assay::kmeans {

/// Checks the recorded rounds and the final answer against the reference. Means and inertia are
/// checked in full. Labels are too when that is cheap, and else on a sample drawn from `seed`.
Verdict verify(std::span<const ConstBytes> inputs, ConstBytes answer, ConstBytes evidence,
               u64 seed);

}  // namespace assay::kmeans
