// The words that -Wl and -Xlinker hand to the linker.
#pragma once

#include "bench/flags/flag.hpp"

namespace assay::explain {

/// Takes out each option that names a file to write, and its value.
void drop_linker_outputs(std::vector<Flag>& flags);

/// Makes the paths that the linker reads absolute, so that it can run in another folder.
void root_linker_inputs(std::vector<Flag>& flags);

}  // namespace assay::explain
