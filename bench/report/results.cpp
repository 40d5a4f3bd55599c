#include "bench/report/results.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <fstream>
#include <set>

#include "bench/report/result_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr size_t most_json_bytes = size_t{256} << 20;
constexpr int most_json_depth = 32;

template <class T>
T field(const Json& object, const char* name) {
  const auto found = object.find(name);
  if (found == object.end()) fail(Exit::usage, "`{}` is missing", name);
  try {
    return found->get<T>();
  } catch (const Json::type_error&) {
    fail(Exit::usage, "`{}` holds a value of the wrong type", name);
  }
}

template <class T>
std::optional<T> optional_field(const Json& object, const char* name) {
  const auto found = object.find(name);
  if (found == object.end() || found->is_null()) return std::nullopt;
  return field<T>(object, name);
}

std::string text_field(const Json& object, const char* name) {
  return optional_field<std::string>(object, name).value_or("");
}

/// An empty object if there is none.
const Json& section(const Json& object, const char* name) {
  static const Json none = Json::object();
  const auto found = object.find(name);
  if (found == object.end()) return none;
  if (!found->is_object()) fail(Exit::usage, "`{}` is not an object", name);
  return *found;
}

std::optional<Timing> read_timing(const Json& seconds, const char* phase) {
  if (!seconds.contains(phase)) return std::nullopt;
  const Json& stored = section(seconds, phase);
  Timing timing{field<double>(stored, "median"), field<std::vector<double>>(stored, "samples")};
  if (timing.samples.empty()) fail(Exit::usage, "`{}` has no samples", phase);
  if (timing.median < 0 || std::ranges::min(timing.samples) < 0) {
    fail(Exit::usage, "`{}` has a negative time", phase);
  }
  return timing;
}

void read_times(const Json& stored, Row& row) {
  const Json& seconds = section(stored, "seconds");
  row.upload = read_timing(seconds, "upload");
  row.compute = read_timing(seconds, "compute");
  row.download = read_timing(seconds, "download");
  row.total = read_timing(seconds, "total");
  if (!row.compute) fail(Exit::usage, "it has not failed, and has no `compute` time");
  row.cold = optional_field<double>(seconds, "cold");
  row.by_process = stored.contains("processes");
  row.disturbed = optional_field<double>(stored, "waited").value_or(0) > most_waiting;
  row.bound = text_field(section(stored, "rate"), "bound");
  row.share = optional_field<double>(section(stored, "rate"), "share");
}

/// A row that crashed never learned its card's name.
void name_every_card(std::vector<Row>& rows) {
  const auto named = std::ranges::find_if(rows, [](const Row& row) { return !row.device.empty(); });
  const std::string name = named == rows.end() ? "GPU" : named->device;
  for (Row& row : rows) {
    if (row.backend == "gpu" && row.device.empty()) row.device = name;
  }
}

Machine read_machine(const Json& machine) {
  return {field<std::string>(machine, "id"), text_field(machine, "cpu"),
          text_field(machine, "cpu_model"), optional_field<int>(machine, "cpus").value_or(0),
          optional_field<int>(machine, "memory_gib").value_or(0)};
}

/// Whether brackets nest too deeply for code that recurses. Counting them is far quicker than the
/// parser's callback.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size() && depth <= most_json_depth; ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (c == '\\') ++i;
    if (!quoted && (c == '[' || c == '{')) ++depth;
    if (!quoted && (c == ']' || c == '}')) --depth;
  }
  return depth > most_json_depth;
}

/// In order of name within a folder, and none twice.
std::vector<fs::path> files_under(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const fs::path path : paths) {
    if (!fs::is_directory(path)) {
      files.push_back(path);
      continue;
    }
    std::set<fs::path> found;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.path().extension() == ".json" && !entry.is_directory()) found.insert(entry);
    }
    if (found.empty()) fail(Exit::usage, "{} holds no .json file", path.string());
    files.append_range(found);
  }
  std::set<fs::path> seen;
  std::erase_if(files, [&](const fs::path& path) {
    return !seen.insert(fs::absolute(path).lexically_normal()).second;
  });
  return files;
}

}  // namespace

std::string Machine::describe() const {
  std::string text = cpu.empty() ? "machine " + id : cpu;
  if (!cpu_model.empty()) text += fmt::format(" ({})", cpu_model);
  if (cpus > 0) text += fmt::format(", {} CPU{}", cpus, cpus == 1 ? "" : "s");
  if (memory_gib > 0) text += fmt::format(", {} GiB", memory_gib);
  return text;
}

Json read_json(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> block{};
  while (file.read(block.data(), block.size()).gcount() > 0) {
    text.append(block.data(), static_cast<size_t>(file.gcount()));
    if (text.size() > most_json_bytes) {
      fail(Exit::limit, "{} is larger than the limit of {} MiB", path.string(),
           most_json_bytes >> 20);
    }
  }
  if (!file.eof()) fail(Exit::usage, "cannot read {}: {}", path.string(), system_reason());
  if (nests_too_deeply(text)) {
    fail(Exit::limit, "{} nests deeper than the limit of {}", path.string(), most_json_depth);
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    fail(Exit::usage, "{} is not JSON in UTF-8: {:.200}", path.string(),
         message.substr(message.find("] ") + 2));
  }
}

Row read_row(const Json& stored) {
  Row row;
  row.name = text_field(stored, "name");
  row.algo = field<std::string>(stored, "algo");
  row.backend = field<std::string>(stored, "backend");
  row.impl = field<std::string>(stored, "impl");
  row.threads = field<int>(stored, "threads");
  row.ranks = optional_field<int>(stored, "ranks").value_or(1);
  row.streamed = stored.contains("streamed_bytes");
  row.device = text_field(stored, "device");
  row.peer_version = text_field(section(stored, "peer"), "version");
  const Json& cell = section(stored, "cell");
  row.unit = text_field(cell, "unit");
  row.flags = text_field(cell, "flags");
  row.command = text_field(cell, "command");
  row.code_hash = text_field(cell, "code_hash");
  row.workload = section(stored, "workload");
  if (row.workload.empty() || std::ranges::any_of(row.workload, &Json::is_structured)) {
    fail(Exit::usage, "`workload` is not an object of plain values");
  }
  row.status = field<std::string>(stored, "status");
  row.verified = field<bool>(stored, "verified");
  const bool right = row.status == "exact" || row.status == "approximate";
  if (!right && row.status != "inaccurate" && row.status != "failed") {
    fail(Exit::usage, "its `status` is not one of the four");
  }
  row.verified &= right;
  row.reason = text_field(stored, "reason");
  if (row.status != "failed") read_times(stored, row);
  return row;
}

ResultFile read_result_file(Json stored, const fs::path& path) {
  if (!stored.contains("schema") || !stored["schema"].is_number_integer() || stored["schema"] < 1) {
    fail(Exit::usage, "{} is not a result file: it has no `schema` number", path.string());
  }
  if (stored["schema"] > result_schema) {
    fail(Exit::usage, "{} has schema {}, and this release reads up to {}; use a newer one",
         path.string(), stored["schema"].dump(), result_schema);
  }
  ResultFile file{};
  std::string place;
  try {
    file.path = path;
    file.date = field<std::string>(stored, "date");
    file.commit = field<std::string>(stored, "commit");
    file.machine = read_machine(section(stored, "machine"));
    file.notes = optional_field<std::vector<std::string>>(stored, "notes").value_or(file.notes);
    file.unfinished = !optional_field<bool>(section(stored, "suite"), "finished").value_or(true);
    file.ceilings = std::move(stored["ceilings"]);
    file.crossovers = std::move(stored["crossovers"]);
    file.matrix = std::move(stored["matrix"]);
    if (!stored["results"].is_array()) fail(Exit::usage, "it has no list of `results`");
    for (const Json& row : stored["results"]) {
      place = fmt::format("in row {}, ", file.rows.size() + 1);
      file.rows.push_back(read_row(row));
      file.rows.back().by_process |= !file.matrix.is_null();
    }
    name_every_card(file.rows);
  } catch (const Error& error) {
    fail(Exit::usage, "{} is damaged: {}{}", path.string(), place, error.what());
  }
  return file;
}

std::vector<ResultFile> read_result_files(const std::vector<std::string>& paths) {
  const std::vector<fs::path> found = files_under(paths);
  std::vector<ResultFile> files(found.size());
  std::vector<std::optional<Error>> faults(found.size());
  in_parallel(found.size(), [&](size_t i) {
    try {
      files[i] = read_result_file(read_json(found[i]), found[i]);
    } catch (const Error& error) {
      faults[i] = error;
    }
  });
  std::vector<std::string> messages;
  Exit status = Exit::ok;
  for (const std::optional<Error>& fault : faults) {
    if (!fault) continue;
    messages.emplace_back(fault->what());
    status = fault->status();
  }
  if (status != Exit::ok) fail(status, "{}", fmt::join(messages, "\nbench: "));
  return files;
}

}  // namespace assay
