// What is wrong with a build, whatever it is compared with.
#pragma once

#include <span>

#include "bench/flags/compile.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

/// Clashes of word size, and of the toolkits that paths name.
std::vector<Cause> clashes_in(std::span<const Compile> commands);

/// The cost of compiling for several GPUs. `card` is this machine's compute capability, or 0.
std::optional<Cause> spare_architectures(std::span<const Compile> commands, int card);

}  // namespace assay::explain
