// What a table of the flag matrix shows, in sentences.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace assay {

/// A row of a result file, and the row that it was compared with, if any.
struct MatrixLine {
  const Json* row = nullptr;
  const Json* base = nullptr;
  const Json* pair = nullptr;
};

inline std::string flags_of(const Json& row) { return row.at("cell").at("flags"); }
inline double compute_of(const Json& row) { return row.at("seconds").at("compute").at("median"); }

/// As in "identical code".
std::string pair_verdict(const Json& pair, bool against_itself);

/// The functions, and the cause if it is known, behind each difference in speed.
std::string differences(const std::vector<MatrixLine>& lines);

/// How much of the spread in time is due to the flags, and how much to the unit.
std::string shares_of_spread(const std::vector<MatrixLine>& lines);

/// The cells that failed, and those whose answer is not that of the row O3.
std::string changed_answers(const std::vector<MatrixLine>& lines);

}  // namespace assay
