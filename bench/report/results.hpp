// Result files as they are read back. docs/results.md gives the format.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace assay {

struct Timing {
  double median = 0;
  std::vector<double> samples;  ///< At least one.
};

/// A text that the file lacks is empty.
struct Row {
  std::string name;  ///< Of its workload, in a suite.
  std::string algo;
  std::string backend;
  std::string impl;
  int threads = 0;
  int ranks = 1;
  bool streamed = false;  ///< Whether its compute includes sending the data to the card.
  std::string device;
  std::string peer_version;  ///< Only a peer's row has one.
  std::string unit;
  std::string flags;
  std::string command;
  std::string code_hash;
  Json workload = Json::object();  ///< Its values are not nested.
  std::string status;
  bool verified = false;
  std::string reason;
  bool by_process = false;  ///< Whether a sample is a process's median, and not one repeat.
  bool disturbed = false;   ///< Whether its threads had to wait for cores.
  /// None in a failed row. Any other has `compute`, and all but a peer's the rest.
  std::optional<Timing> upload, compute, download, total;
  std::optional<double> cold;
  std::string bound;  ///< The ceiling of which it reached `share`.
  std::optional<double> share;
};

struct Machine {
  std::string id;
  std::string cpu;
  std::string cpu_model;
  int cpus = 0;
  int memory_gib = 0;

  bool operator==(const Machine&) const = default;
  /// As in "AMD EPYC (26/2), 2 CPUs, 24 GiB".
  [[nodiscard]] std::string describe() const;
};

struct ResultFile {
  std::filesystem::path path;
  std::string date;
  std::string commit;
  Machine machine;
  std::vector<std::string> notes;
  std::vector<Row> rows;
  bool unfinished = false;            ///< Of a suite that was interrupted.
  Json ceilings, crossovers, matrix;  ///< As stored, and unchecked; null if absent.
};

/// Fails with the file's name and the cause.
Json read_json(const std::filesystem::path& path);

/// Fails with the cause if `stored` is not a sound row.
Row read_row(const Json& stored);

/// Fails with `path` and the cause unless `stored` is a sound result file of a known schema.
ResultFile read_result_file(Json stored, const std::filesystem::path& path);

/// The files that `paths` name, and each .json file at any depth in the folders that they name. It
/// fails if there are none, or with every file that cannot be read.
std::vector<ResultFile> read_result_files(const std::vector<std::string>& paths);

}  // namespace assay
