// Result files, arranged by machine and commit.
#pragma once

#include <span>
#include <unordered_map>

#include "bench/report/results.hpp"

namespace assay::dashboard {

/// A row and where it stands. `work` and `series` number the distinct works and histories,
/// from 0 and apart for each machine.
struct Entry {
  const Row* row = nullptr;
  const ResultFile* file = nullptr;
  size_t machine = 0;
  size_t commit = 0;  ///< Among its machine's.
  size_t work = 0;
  size_t series = 0;
};

struct Commit {
  std::string id;
  std::string date;                      ///< Of its first file.
  std::vector<const ResultFile*> files;  ///< Oldest first.
};

struct MachineLog {
  Machine machine;
  std::vector<Commit> commits;  ///< Oldest first.
};

class Archive {
 public:
  explicit Archive(std::vector<ResultFile> files);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;

  [[nodiscard]] const std::vector<ResultFile>& files() const { return files_; }
  [[nodiscard]] const std::vector<MachineLog>& machines() const { return machines_; }
  /// The commits of each machine in turn.
  [[nodiscard]] std::vector<const Commit*> newest_first() const;
  /// In order of machine, commit, file and row.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] const Entry& entry(const Row& row) const { return entries_[places_.at(&row)]; }
  /// A name for each series that stays the same as files are added.
  [[nodiscard]] const std::vector<std::string>& series_ids() const { return series_ids_; }

 private:
  void number_keys();

  std::vector<ResultFile> files_;
  std::vector<MachineLog> machines_;
  std::vector<Entry> entries_;
  std::unordered_map<const Row*, size_t> places_;
  std::vector<std::string> series_ids_;
};

/// Equal for machines that are equal, and the same in every dashboard.
std::string machine_key(const Machine& machine);

}  // namespace assay::dashboard
