// What is worth saying of A and B, whichever is slower.
#pragma once

#include "bench/explain/workshop.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

/// With the true commands for its first source.
Side describe_side(const Program& program, const std::string& given);

/// Fails if a program with kernels has no code for the card, and notes a JIT.
void check_images(const Program& program, int card, Explanation& found);

/// Compares their output, and notes what their runs showed.
void note_runs(const Program& a, const Program& b, Explanation& found);

}  // namespace assay::explain
