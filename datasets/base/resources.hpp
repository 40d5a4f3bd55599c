// What this process may use: processors and memory, under affinity, cgroups and rlimits.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "datasets/base/portable.hpp"

namespace assay {

/// `visible` processors, cut down to the CPU quota (rounded down, at least 1) of the cgroups that
/// `root`/proc/self/cgroup names.
int threads_within_quota(int visible, const std::filesystem::path& root = "/");

/// The default thread count: what affinity and the cgroup quota allow.
int usable_threads();

/// The bytes of memory that this process may use.
u64 memory_limit();

/// Refuses, giving need and limit, when `bytes` of `what` cannot fit.
void require_memory(double bytes, std::string_view what);

/// Such as "1.5 GB".
std::string format_bytes(double bytes);

}  // namespace assay
