// Result files for other programs to read.
#pragma once

#include "bench/report/listing.hpp"

namespace assay {

/// A line for each row, with times in seconds.
std::string to_csv(std::span<const ResultFile> files);

/// Google Benchmark's JSON: a benchmark for each row's compute, and for a GPU row's total.
std::string to_gbench(std::span<const ResultFile> files);

}  // namespace assay
