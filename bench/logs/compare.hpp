#pragma once

#include "bench/flags/explanation.hpp"

namespace assay::explain {

/// Ranks the differences between two logs, or what is amiss in one. `card` is this machine's
/// compute capability, or 0.
Explanation explain_logs(const Words& paths, int card);

}  // namespace assay::explain
