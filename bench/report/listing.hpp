// The rows of result files as every report lists them: by machine and commit, with their ratios.
#pragma once

#include "bench/report/cases.hpp"

namespace assay {

struct ListedRow {
  const ResultFile* file = nullptr;
  const Row* row = nullptr;
  Speedup over_cpu{};       ///< Of a tuned GPU row, over the tuned CPU row.
  Speedup against_tuned{};  ///< Of another impl: its time over tuned's, on its backend.
};

/// The files of one machine and commit. Those of the flag matrix are apart from the rest.
struct Listing {
  std::vector<const ResultFile*> files;
  std::vector<ListedRow> rows{};
  std::vector<Matchup> matchups{};
};

/// What a file says that it lacks: skipped cells, and the rest of an unfinished suite.
std::vector<std::string> gaps_in(const ResultFile& file);

std::vector<Listing> list_rows(std::span<const ResultFile> files);

}  // namespace assay
