#include "bench/dashboard/archive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "bench/report/cases.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/parallel.hpp"

namespace assay::dashboard {
namespace {

std::string short_hash(const std::string& text) {
  return hash_of({std::as_bytes(std::span(text))}).substr(0, 12);
}

/// A build picks a task's flags and threads, so a change in them belongs in its history. They make
/// series of their own only in the matrix, and for a task that one commit ran in several ways.
void keep_cells_apart(const std::vector<Entry>& entries,
                      std::vector<std::pair<std::string, std::string>>& keys) {
  std::unordered_map<std::string_view, const Entry*> latest;
  std::unordered_set<std::string> varied;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].file->matrix.is_null()) continue;
    const Entry* before = std::exchange(latest[keys[i].second], &entries[i]);
    if (before != nullptr && before->commit == entries[i].commit &&
        cell_key(*before->row) != cell_key(*entries[i].row)) {
      varied.insert(keys[i].second);
    }
  }
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!entries[i].file->matrix.is_null() || varied.contains(keys[i].second))
      keys[i].second += cell_key(*entries[i].row);
  }
}

}  // namespace

std::string machine_key(const Machine& machine) {
  return short_hash(machine.id + '\n' + machine.describe());
}

Archive::Archive(std::vector<ResultFile> files) : files_(std::move(files)) {
  std::ranges::stable_sort(files_, {}, &ResultFile::date);
  for (const ResultFile& file : files_) {
    auto log = std::ranges::find(machines_, file.machine, &MachineLog::machine);
    if (log == machines_.end()) log = machines_.insert(log, {file.machine, {}});
    auto commit = std::ranges::find(log->commits, file.commit, &Commit::id);
    if (commit == log->commits.end()) {
      commit = log->commits.insert(commit, {file.commit, file.date, {}});
    }
    commit->files.push_back(&file);
  }
  for (size_t machine = 0; machine < machines_.size(); ++machine) {
    const std::vector<Commit>& commits = machines_[machine].commits;
    for (size_t commit = 0; commit < commits.size(); ++commit) {
      for (const ResultFile* file : commits[commit].files) {
        for (const Row& row : file->rows) {
          places_[&row] = entries_.size();
          entries_.push_back({&row, file, machine, commit});
        }
      }
    }
  }
  number_keys();
}

std::vector<const Commit*> Archive::newest_first() const {
  std::vector<const Commit*> commits;
  for (const MachineLog& log : machines_) {
    for (const Commit& commit : log.commits | std::views::reverse) commits.push_back(&commit);
  }
  return commits;
}

void Archive::number_keys() {
  std::vector<std::string> prefixes;
  prefixes.reserve(machines_.size());
  for (const MachineLog& log : machines_) prefixes.push_back(machine_key(log.machine));
  std::vector<std::pair<std::string, std::string>> keys(entries_.size());
  in_parallel(keys.size(), [&](size_t i) {
    const std::string& prefix = prefixes[entries_[i].machine];
    keys[i] = {prefix + work_key(*entries_[i].row), prefix + task_key(*entries_[i].row)};
  });
  keep_cells_apart(entries_, keys);
  std::unordered_map<std::string_view, size_t> works;
  std::unordered_map<std::string_view, size_t> series;
  for (size_t i = 0; i < keys.size(); ++i) {
    entries_[i].work = works.try_emplace(keys[i].first, works.size()).first->second;
    entries_[i].series = series.try_emplace(keys[i].second, series.size()).first->second;
    if (series.size() > series_ids_.size()) series_ids_.push_back(short_hash(keys[i].second));
  }
}

}  // namespace assay::dashboard
