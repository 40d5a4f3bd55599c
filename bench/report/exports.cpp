#include "bench/report/exports.hpp"

#include <fmt/ranges.h>

#include <map>
#include <numeric>

#include "bench/report/result_file.hpp"
#include "bench/report/statistics.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

using Columns = std::vector<std::pair<std::string, std::string>>;

std::string csv_number(const std::optional<double>& value) {
  return value ? fmt::format("{:.6g}", *value) : "";
}

Columns csv_columns(const ListedRow& listed) {
  const Row& row = *listed.row;
  const ResultFile& file = *listed.file;
  Columns columns{{"workload", workload_name(row)},
                  {"algo", row.algo},
                  {"precision", precision_of(row)},
                  {"backend", row.backend},
                  {"impl", row.impl},
                  {"unit", row.unit},
                  {"flags", row.flags},
                  {"threads", std::to_string(row.threads)},
                  {"layout", layout_of(row)},
                  {"status", row.status},
                  {"samples", row.compute ? std::to_string(row.compute->samples.size()) : ""}};
  for (const auto& [name, timing] : {std::pair{"upload", &row.upload},
                                     {"compute", &row.compute},
                                     {"download", &row.download},
                                     {"total", &row.total}}) {
    std::array<std::optional<double>, 3> values;
    if (const auto& time = *timing) {
      const auto [low, high] = median_interval(time->samples);
      values = {time->median, low, high};
    }
    columns.insert(columns.end(), {{fmt::format("{}_s", name), csv_number(values[0])},
                                   {fmt::format("{}_low_s", name), csv_number(values[1])},
                                   {fmt::format("{}_high_s", name), csv_number(values[2])}});
  }
  columns.insert(columns.end(),
                 {{"speedup_compute", csv_number(listed.over_cpu.compute)},
                  {"speedup_total", csv_number(listed.over_cpu.total)},
                  {"time_over_tuned", csv_number(listed.against_tuned.compute)},
                  {"no_ratio", listed.over_cpu.obstacle + listed.against_tuned.obstacle},
                  {"ceiling", row.bound},
                  {"ceiling_share", csv_number(row.share)},
                  {"reason", row.reason},
                  {"busy", row.disturbed ? "yes" : ""},
                  {"machine", file.machine.describe()},
                  {"device", row.device},
                  {"commit", file.commit},
                  {"date", file.date},
                  {"file_lacks", fmt::format("{}", fmt::join(gaps_in(file), "; "))}});
  return columns;
}

template <class Part>
std::string csv_line(const Columns& columns, Part part) {
  std::vector<std::string> fields;
  for (const auto& column : columns) fields.push_back(csv_field(column.*part));
  return fmt::format("{}\n", fmt::join(fields, ","));
}

void add_benchmark(const std::string& name, const Row& row, const Timing& timing,
                   Json& benchmarks) {
  const size_t count = timing.samples.size();
  Json run{{"name", name},         {"run_name", name},       {"run_type", "iteration"},
           {"repetitions", count}, {"threads", row.threads}, {"iterations", 1}};
  // Its readers require a CPU time, and ours is the time on the clock.
  const auto add = [&](double seconds) {
    run.update({{"real_time", seconds * 1e9}, {"cpu_time", seconds * 1e9}, {"time_unit", "ns"}});
    benchmarks.push_back(run);
  };
  for (size_t i = 0; i < count; ++i) {
    run["repetition_index"] = i;
    add(timing.samples[i]);
  }
  if (count == 1) return;
  run.erase("repetition_index");
  const double mean =
      std::reduce(timing.samples.begin(), timing.samples.end()) / static_cast<double>(count);
  for (const auto& [aggregate, value] : {std::pair{"mean", mean}, {"median", timing.median}}) {
    run.update({{"name", name + '_' + aggregate},
                {"run_type", "aggregate"},
                {"aggregate_name", aggregate},
                {"aggregate_unit", "time"},
                {"iterations", count}});
    add(value);
  }
}

std::string benchmark_name(const ListedRow& listed) {
  const Row& row = *listed.row;
  const bool matrix = !listed.file->matrix.is_null();
  std::vector<std::string> parts{workload_name(row), precision_of(row),
                                 row.backend,        row.impl,
                                 layout_of(row),     matrix ? row.flags + '.' + row.unit : ""};
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, "/"));
}

}  // namespace

std::string to_csv(std::span<const ResultFile> files) {
  const ResultFile no_file{};
  const Row no_row;
  std::string text = csv_line(csv_columns({&no_file, &no_row}), &Columns::value_type::first);
  for (const Listing& listing : list_rows(files)) {
    for (const ListedRow& listed : listing.rows) {
      text += csv_line(csv_columns(listed), &Columns::value_type::second);
    }
  }
  return text;
}

std::string to_gbench(std::span<const ResultFile> files) {
  const ResultFile& first = files.front();
  Json benchmarks = Json::array();
  std::vector<std::string> left_out;
  for (const ResultFile& file : files) left_out.append_range(gaps_in(file));
  std::map<std::string, int> uses;
  for (const Listing& listing : list_rows(files)) {
    for (const ListedRow& listed : listing.rows) {
      const ResultFile& file = *listed.file;
      std::string name = benchmark_name(listed);
      // Readers pool the samples of one name, so rows that are not alike must not share one.
      if (file.machine != first.machine || file.commit != first.commit) {
        name += fmt::format("/{}/{}", file.machine.id, file.commit);
      }
      if (const int use = ++uses[name]; use > 1) name += fmt::format("/{}", use);
      const Row& row = *listed.row;
      // Its readers fail on a run with no time, even one that is marked as an error.
      if (!row.verified || !row.compute) {
        left_out.push_back(fmt::format("{}: {}: {}", name, row.status, row.reason));
        continue;
      }
      add_benchmark(name + "/compute", row, *row.compute, benchmarks);
      if (row.backend == "gpu" && row.total)
        add_benchmark(name + "/total", row, *row.total, benchmarks);
    }
  }
  return to_text({{"context",
                   {{"date", first.date},
                    {"host_name", first.machine.id},
                    {"executable", "bench"},
                    {"num_cpus", first.machine.cpus},
                    {"machine", first.machine.describe()},
                    {"commit", first.commit},
                    {"left_out", left_out}}},
                  {"benchmarks", std::move(benchmarks)}});
}

}  // namespace assay
