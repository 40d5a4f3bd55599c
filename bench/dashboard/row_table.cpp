#include "bench/dashboard/row_table.hpp"

#include <fmt/ranges.h>

#include <charconv>

#include "bench/report/cases.hpp"
#include "bench/report/statistics.hpp"

namespace assay::dashboard {
namespace {

std::optional<double> median_of(const std::optional<Timing>& timing) {
  return timing ? std::optional(timing->median) : std::nullopt;
}

/// Columns that are filled a row at a time, each row in the same order.
class Columns {
 public:
  void add_row(std::initializer_list<std::pair<const char*, Json>> values) {
    columns_.resize(values.size());
    auto column = columns_.begin();
    for (const auto& [name, value] : values) {
      column->first = name;
      (column++)->second.push_back(value);
    }
  }

  [[nodiscard]] std::string to_json() const {
    std::vector<std::string> members;
    members.reserve(columns_.size());
    for (const auto& [name, values] : columns_) {
      members.push_back(fmt::format(R"("{}":{})", name, compact(values)));
    }
    return fmt::format("{{{}}}", fmt::join(members, ","));
  }

 private:
  std::vector<std::pair<const char*, Json>> columns_;
};

}  // namespace

Json rounded(std::optional<double> value) {
  if (!value || *value == 0) return nullptr;
  std::array<char, 32> text{};
  const char* end =
      std::to_chars(text.begin(), text.end(), *value, std::chars_format::scientific, 4).ptr;
  std::from_chars(text.data(), end, *value);
  return *value;
}

std::string compact(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json RowTable::place(const Row* row) {
  if (row == nullptr) return nullptr;
  const auto [found, added] = places_.try_emplace(row, entries_.size());
  if (added) entries_.push_back(&archive_.entry(*row));
  return found->second;
}

std::string RowTable::to_json() const {
  Json texts = Json::array();
  std::unordered_map<std::string, size_t> known;
  const auto text = [&](const std::string& value) {
    const auto [found, added] = known.try_emplace(value, texts.size());
    if (added) texts.push_back(value);
    return found->second;
  };
  Columns labels;
  Columns numbers;
  for (const Entry* entry : entries_) {
    const Row& row = *entry->row;
    labels.add_row({{"name", text(workload_name(row))},
                    {"precision", text(precision_of(row))},
                    {"algo", text(row.algo)},
                    {"backend", text(row.backend)},
                    {"impl", text(row.impl)},
                    {"device", text(row.device)},
                    {"version", text(row.peer_version)},
                    {"unit", text(row.unit)},
                    {"flags", text(row.flags)},
                    {"command", text(row.command)},
                    {"hash", text(row.code_hash)},
                    {"status", text(row.status)},
                    {"reason", text(row.reason)},
                    {"bound", text(row.bound)},
                    {"file", text(entry->file->path.filename())}});
    const Interval interval = row.compute ? median_interval(row.compute->samples) : Interval{};
    numbers.add_row({{"machineAt", entry->machine},
                     {"commitAt", entry->commit},
                     {"threads", row.threads},
                     {"verified", row.verified ? 1 : 0},
                     {"disturbed", row.disturbed ? 1 : 0},
                     {"upload", rounded(median_of(row.upload))},
                     {"compute", rounded(median_of(row.compute))},
                     {"download", rounded(median_of(row.download))},
                     {"total", rounded(median_of(row.total))},
                     {"low", rounded(interval.low)},
                     {"high", rounded(interval.high)},
                     {"samples", row.compute ? row.compute->samples.size() : 0},
                     {"cold", rounded(row.cold)},
                     {"share", rounded(row.share)}});
  }
  return fmt::format(R"({{"texts":{},"labels":{},"numbers":{}}})", compact(texts), labels.to_json(),
                     numbers.to_json());
}

}  // namespace assay::dashboard
