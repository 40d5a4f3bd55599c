// `Functions` as JSON, which is what a cell's .functions file holds.
#pragma once

#include <nlohmann/json.hpp>

#include "bench/toolchain/machine_code.hpp"

namespace assay {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Function, hash, bytes)

}  // namespace assay
