// Error messages of compilers, make and CUDA whose cause is known.
#pragma once

#include <optional>

#include "bench/flags/explanation.hpp"

namespace assay::explain {

/// The cause of the first known message in `text`, and its cure.
std::optional<Cause> symptom_in(std::string_view text);

}  // namespace assay::explain
