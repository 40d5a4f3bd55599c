#pragma once

#include <string>

#include "bench/report/results.hpp"

namespace assay {

/// A result file's notes, then `more`, then the machine and its ceilings. With no `title` line, the
/// first note is that.
std::string heading(const Json& file, const std::string& more, std::string title = "");

/// A result file as a person reads it: the input, and for each workload the times, the answers and
/// the verdict.
std::string terminal_report(const Json& file);

/// One sentence on which side wins among `rows`, or on why there is no comparison.
std::string verdict_line(std::span<const Row> rows);

}  // namespace assay
