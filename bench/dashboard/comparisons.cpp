#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "bench/dashboard/views.hpp"
#include "bench/report/cases.hpp"
#include "datasets/base/parallel.hpp"

namespace assay::dashboard {
namespace {

using RowList = std::vector<const Row*>;

/// The matrix has rows built to be slow, and a sweep would outvote the rest with tiny sizes.
bool is_study(const ResultFile& file) {
  return !file.matrix.is_null() || !file.crossovers.is_null();
}

RowList tuned_rows(const Commit& commit) {
  RowList rows;
  for (const ResultFile* file : commit.files) {
    if (is_study(*file)) continue;
    for (const Row& row : file->rows) rows.push_back(&row);
  }
  return best_tuned(rows);
}

void pair_rivals(const RowList& rivals, const RowList& tuned, std::vector<RowPair>& pairs) {
  std::map<std::string_view, RowList> by_impl;
  for (const Row* row : rivals) by_impl[row->impl].push_back(row);
  const auto kind = [](const Row& row) { return row.algo + '\n' + row.backend; };
  for (const auto& [impl, rows] : by_impl) {
    std::ranges::copy_if(pair_rows(rows, tuned, kind), std::back_inserter(pairs),
                         [](const RowPair& pair) { return pair.first != nullptr; });
  }
}

/// A peer script times tuned beside its peers, under the same limits, so a rival meets the tuned
/// rows of its own file if there are any.
std::vector<RowPair> rivals_in(const Commit& commit) {
  std::vector<RowPair> pairs;
  RowList alone;
  for (const ResultFile* file : commit.files | std::views::reverse) {
    if (is_study(*file)) continue;
    RowList tuned;
    RowList rivals;
    for (const Row& row : file->rows) {
      if (row.backend != "emulated") (row.impl == "tuned" ? tuned : rivals).push_back(&row);
    }
    if (tuned.empty()) {
      alone.append_range(rivals);
    } else {
      pair_rivals(rivals, tuned, pairs);
    }
  }
  if (!alone.empty()) pair_rivals(alone, tuned_rows(commit), pairs);
  return pairs;
}

}  // namespace

Json versus_view(const Archive& archive, RowTable& rows) {
  std::vector<RowList> standing;
  std::vector<bool> shown(archive.entries().size());
  for (const Commit* commit : archive.newest_first()) {
    RowList& fresh = standing.emplace_back(tuned_rows(*commit));
    std::erase_if(fresh, [&](const Row* row) { return shown[archive.entry(*row).work]; });
    for (const Row* row : fresh) shown[archive.entry(*row).work] = true;
  }
  std::vector<std::vector<Matchup>> found(standing.size());
  in_parallel(found.size(), [&](size_t i) { found[i] = matchups(standing[i]); });
  Json view = Json::array();
  for (const auto& [cpu, gpu, gain] : found | std::views::join) {
    view.push_back(Json::array({rows.place(cpu), rows.place(gpu), rounded(gain.compute),
                                rounded(gain.total), gain.obstacle}));
  }
  return view;
}

Json peers_view(const Archive& archive, RowTable& rows) {
  const std::vector<const Commit*> commits = archive.newest_first();
  std::vector<std::vector<RowPair>> found(commits.size());
  in_parallel(found.size(), [&](size_t i) { found[i] = rivals_in(*commits[i]); });
  Json view = Json::array();
  std::set<std::pair<size_t, int>> shown;
  for (const auto& [rival, tuned] : found | std::views::join) {
    const int threads = tuned == nullptr ? 0 : tuned->threads;
    if (!shown.emplace(archive.entry(*rival).series, threads).second) continue;
    const Speedup gain =
        tuned == nullptr ? Speedup{{}, {}, "no tuned row"} : speedup(*rival, *tuned);
    view.push_back(
        Json::array({rows.place(tuned), rows.place(rival), rounded(gain.compute), gain.obstacle}));
  }
  return view;
}

}  // namespace assay::dashboard
