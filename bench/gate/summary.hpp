#pragma once

#include "bench/gate/finding.hpp"
#include "bench/report/document.hpp"

namespace assay::gate {

/// The verdict, what changed beside each alarm, and each case, with the gravest first.
Document summarise(const Comparison& comparison);

/// The same, for `--json`.
Json describe(const Comparison& comparison);

}  // namespace assay::gate
