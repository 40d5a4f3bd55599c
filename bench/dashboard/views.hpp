// The data behind each view of the page. A row is its place in the RowTable, and where a thing
// was measured more than once, the newest commit's stands.
#pragma once

#include "bench/dashboard/history.hpp"
#include "bench/dashboard/row_table.hpp"

namespace assay::dashboard {

/// Tuned against tuned: [CPU row, GPU row, compute speedup, total speedup, obstacle].
Json versus_view(const Archive& archive, RowTable& rows);

/// Each peer, library or plain row against tuned: [tuned row, rival row, compute speedup,
/// obstacle].
Json peers_view(const Archive& archive, RowTable& rows);

/// From the parts of a result file that the reader leaves unchecked.
struct Studies {
  Json sweeps = Json::array();
  Json matrices = Json::array();
  Json ceilings = Json::array();
};

/// Fails with every file in which one of those parts is damaged.
Studies study_views(const Archive& archive, RowTable& rows);

/// Named pieces of JSON, which the page parses as it needs them.
using Blocks = std::vector<std::pair<std::string, std::string>>;

Blocks page_data(const Archive& archive, const std::vector<Series>& histories);

}  // namespace assay::dashboard
