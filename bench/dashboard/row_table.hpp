#pragma once

#include "bench/dashboard/archive.hpp"

namespace assay::dashboard {

/// The rows that the views refer to. It stores them by column and each text once, which keeps a
/// page of 100,000 rows small and quick to parse.
class RowTable {
 public:
  explicit RowTable(const Archive& archive) : archive_(archive) {}

  /// The place of `row` in the table, or null for no row.
  Json place(const Row* row);
  /// {"texts": [...], "labels": {name: [place in texts]}, "numbers": {name: [number or null]}}
  [[nodiscard]] std::string to_json() const;

 private:
  const Archive& archive_;
  std::vector<const Entry*> entries_;
  std::unordered_map<const Row*, size_t> places_;
};

/// To five digits, which is more than a page shows; null for none or 0.
Json rounded(std::optional<double> value);

/// JSON on one line. Bytes of a name that are not UTF-8 become U+FFFD.
std::string compact(const Json& value);

}  // namespace assay::dashboard
