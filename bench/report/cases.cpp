#include "bench/report/cases.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>

#include "bench/report/text_table.hpp"

namespace assay {
namespace {

/// A count as a user would type it.
std::string short_value(const Json& value) {
  if (value.is_string()) return value;
  if (value.is_number_unsigned() && value > 0) {
    const auto count = value.get<u64>();
    if (count % 1'000'000 == 0) return fmt::format("{}M", count / 1'000'000);
    if (count % 1000 == 0 && count < 100'000'000) return fmt::format("{}k", count / 1000);
  }
  return value.dump();
}

std::string rough_count(double count) {
  if (count < 999.5) return fmt::format("{:.0f}", count);
  return count < 999'500 ? three_digits(count / 1e3) + 'k' : three_digits(count / 1e6) + 'M';
}

bool goes_without_saying(const std::string& name, const Json& value) {
  static const Json usual{
      {"seed", 1}, {"init", "kmeans++"}, {"kind", "all"}, {"magnitude", 1}, {"cache", "warm"}};
  return value.is_null() || name.ends_with("_hash") || name == "dtype" ||
         usual.value(name, Json()) == value;
}

using RowKey = std::function<std::string(const Row&)>;

/// Gives each pair that lacks one the first of `spare` with its `key`, and clears that place.
void pair_by_key(std::vector<RowPair>& pairs, std::vector<const Row*>& spare, const RowKey& key) {
  std::map<std::string, std::deque<const Row**>> waiting;
  for (const Row*& row : spare) waiting[key(*row)].push_back(&row);
  for (RowPair& pair : pairs) {
    if (pair.second != nullptr) continue;
    auto& queue = waiting[key(*pair.first)];
    if (queue.empty()) continue;
    pair.second = std::exchange(*queue.front(), nullptr);
    queue.pop_front();
  }
  std::erase(spare, nullptr);
}

}  // namespace

std::string workload_name(const Row& row) {
  if (!row.name.empty()) return row.name;
  std::string name = row.algo;
  for (const auto& [key, value] : row.workload.items()) {
    if (goes_without_saying(key, value)) continue;
    if (key == "entries" && value.is_number()) {
      name += " entries=" + rough_count(value);
      continue;
    }
    name +=
        fmt::format(key == "op" || key == "source" ? fmt::runtime(" {1}") : fmt::runtime(" {}={}"),
                    key, short_value(value));
  }
  return name;
}

std::string precision_of(const Row& row) {
  const auto found = row.workload.find("dtype");
  return found == row.workload.end() ? "" : short_value(*found);
}

std::string layout_of(const Row& row) {
  if (row.ranks == 1) return row.streamed ? "streamed" : "";
  return fmt::format("{} ranks{}", row.ranks, row.streamed ? ", streamed" : "");
}

std::string work_key(const Row& row) {
  std::vector<std::string> fields;
  for (const auto& [key, value] : row.workload.items()) {
    if (!value.is_null()) fields.push_back(key + '=' + value.dump());
  }
  std::ranges::sort(fields);
  return fmt::format("{}\n{}", row.algo, fmt::join(fields, "\n"));
}

std::string task_key(const Row& row) {
  return fmt::format("{}\n{}\n{}\n{}", work_key(row), row.backend, row.impl,
                     row.device + layout_of(row));
}

std::string cell_key(const Row& row) {
  return fmt::format("\n{}\n{}\n{}", row.unit, row.flags, row.threads);
}

std::vector<std::string> unequal_work(const Row& a, const Row& b) {
  Json both = a.workload;
  both.update(b.workload);
  std::vector<std::string> names;
  for (const auto& [key, ignored] : both.items()) {
    if (a.workload.value(key, Json()) != b.workload.value(key, Json())) names.push_back(key);
  }
  return names;
}

std::vector<RowPair> pair_rows(std::span<const Row* const> firsts,
                               std::span<const Row* const> seconds, const RowKey& kind) {
  std::vector<RowPair> pairs;
  for (const Row* row : firsts) pairs.push_back({row, nullptr});
  std::vector<const Row*> spare(seconds.begin(), seconds.end());
  const auto text_of = [](const char* name) {
    return [name](const Row& row) { return row.workload.value(name, Json()).dump(); };
  };

  const RowKey same_shape = [](Row row) {
    row.workload.erase("iterations");
    return workload_name(row) + precision_of(row);
  };
  for (const RowKey& key : std::initializer_list<RowKey>{case_key, work_key, same_shape,
                                                         text_of("data_hash"), text_of("source")}) {
    pair_by_key(pairs, spare, [&](const Row& row) {
      return fmt::format("{}\n{}\n{}", kind(row), text_of("op")(row), key(row));
    });
  }
  for (const Row* row : spare) pairs.push_back({nullptr, row});
  return pairs;
}

Speedup speedup(const Row& base, const Row& other) {
  for (const Row* row : {&base, &other}) {
    if (row->verified) continue;
    std::string state = row->status == "failed" ? "failed" : "is not verified";
    if (row->status == "inaccurate") state = "is inaccurate";
    return {{}, {}, fmt::format("{} {} {}", row->backend, row->impl, state)};
  }
  if (const auto fields = unequal_work(base, other); !fields.empty()) {
    return {{}, {}, fmt::format("the work differs in {}", fmt::join(fields, ", "))};
  }
  const auto ratio = [](const std::optional<Timing>& a, const std::optional<Timing>& b) {
    return a && b && a->median > 0 && b->median > 0 ? std::optional(a->median / b->median)
                                                    : std::nullopt;
  };
  const auto compute = ratio(base.compute, other.compute);
  return {compute, ratio(base.total, other.total), compute ? "" : "a time is zero"};
}

std::vector<const Row*> best_tuned(std::span<const Row* const> rows) {
  const auto merit = [](const Row* row) {
    return std::tuple(row->backend == "cpu" ? row->threads : 0, !row->streamed, !row->disturbed);
  };
  std::vector<const Row*> best;
  std::map<std::string, size_t> places;
  for (const Row* row : rows) {
    if (row->impl != "tuned") continue;
    const auto [place, fresh] =
        places.emplace(work_key(*row) + row->backend + row->device, best.size());
    if (fresh) best.push_back(row);
    if (merit(row) >= merit(best[place->second])) best[place->second] = row;
  }
  return best;
}

std::vector<Matchup> matchups(std::span<const Row* const> tuned) {
  std::vector<const Row*> cpu;
  std::map<std::string, std::vector<const Row*>> cards;
  for (const Row* row : tuned) {
    if (row->backend == "cpu") cpu.push_back(row);
    if (row->backend == "gpu") cards[row->device].push_back(row);
  }
  if (cards.empty()) cards.try_emplace("");
  std::vector<Matchup> found;
  for (const auto& [card, gpu] : cards) {
    for (const auto& [first, second] : pair_rows(cpu, gpu, &Row::algo)) {
      const char* absent = first == nullptr ? "no CPU row" : "no GPU row";
      found.push_back({first, second,
                       first != nullptr && second != nullptr ? speedup(*first, *second)
                                                             : Speedup{{}, {}, absent}});
    }
  }
  return found;
}

}  // namespace assay
