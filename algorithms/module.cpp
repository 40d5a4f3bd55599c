// Linked into every cell by build-cell, which defines the two macros.
#include "algorithms/cell.hpp"

extern "C" const assay::Module assay_module{assay::interface_version, ASSAY_COMMAND,
                                            ASSAY_CODE_HASH, assay::make_cell};
