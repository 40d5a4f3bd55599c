// What a sweep shows: time against size, and the size from which the GPU wins.
#pragma once

#include <string>

#include "algorithms/algorithm.hpp"

namespace assay {

/// For each curve among a sweep's `rows`: its sizes, and for each measure the least of them from
/// which the GPU wins at every one, or null.
Json find_crossovers(const Json& rows);

/// A result file with `crossovers` as a person reads it. Each curve ends in a plain sentence.
std::string sweep_report(const Json& file);

}  // namespace assay
