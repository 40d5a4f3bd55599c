#pragma once

#include "algorithms/cell.hpp"
#include "algorithms/verdict.hpp"

namespace assay::kmeans {

/// Checks the recorded rounds and the final answer against the reference. Means and inertia are
/// checked in full. Labels are too when that is cheap, and else on a sample drawn from `seed`.
/// The verdict is on this rank's part of the answer.
Verdict verify(std::span<const ConstBytes> inputs, ConstBytes answer, ConstBytes evidence, u64 seed,
               const Ranks& ranks = alone);

}  // namespace assay::kmeans
