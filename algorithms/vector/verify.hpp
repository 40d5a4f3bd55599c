#pragma once

#include "algorithms/cell.hpp"
#include "algorithms/verdict.hpp"

namespace assay::vectors {

/// Checks every element against extended precision. docs/vector.md gives the tolerances.
Verdict verify(std::span<const ConstBytes> inputs, ConstBytes answer);

}  // namespace assay::vectors
