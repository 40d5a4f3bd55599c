#pragma once

#include <string>

#include "algorithms/algorithm.hpp"

namespace assay {

/// The result file of `bench matrix` as a person reads it.
std::string matrix_report(const Json& file);

}  // namespace assay
