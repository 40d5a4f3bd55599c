#pragma once

#include "bench/report/document.hpp"
#include "bench/report/listing.hpp"

namespace assay {

/// For each machine and commit: CPU against GPU, tuned against tuned; then every row, unless
/// `headline_only` and there is a headline.
Document tabulate(std::span<const ResultFile> files, bool headline_only = false);

/// The median and its interval, as in "12.3 ms (12.1–12.6)".
std::string format_timing(const std::optional<Timing>& timing);

}  // namespace assay
