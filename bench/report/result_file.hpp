#pragma once

#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace assay {

inline constexpr int result_schema = 1;

/// A row whose `waited` is above this was disturbed by other programs.
inline constexpr double most_waiting = 0.1;

/// A result file, dated now. docs/results.md gives the format.
Json make_result_file(const Json& machine, const std::vector<std::string>& notes, const Json& rows);

/// Strict JSON. Bytes of a name that are not UTF-8 become U+FFFD.
std::string to_text(const Json& file);

}  // namespace assay
