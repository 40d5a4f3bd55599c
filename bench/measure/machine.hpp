#pragma once

#include <optional>
#include <string>

#include "algorithms/algorithm.hpp"

namespace assay {

/// The first processor's value for `key` in /proc/cpuinfo.
std::string cpu_info(std::string_view key);

/// A result file's `machine`. Its `id` depends on the processor, the CPU quota and the memory.
Json describe_machine();

/// Why no GPU can be used, when that is plain without starting CUDA.
std::optional<std::string> why_no_gpu();

}  // namespace assay
