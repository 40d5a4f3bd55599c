#include "bench/report/terminal.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bench/report/cases.hpp"
#include "bench/report/ratio.hpp"
#include "bench/report/result_file.hpp"
#include "bench/report/statistics.hpp"
#include "bench/report/text_table.hpp"
#include "datasets/base/resources.hpp"

namespace assay {
namespace {

std::string name_of(const Json& row) {
  return fmt::format("{} {}", row.at("backend").get<std::string>(),
                     row.at("impl").get<std::string>());
}

std::string plain_text(const Json& value) {
  if (value.is_number_float()) return fmt::format("{:.10g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// The median, and half the range between the quartiles as a share of it.
std::string with_spread(const Json& timing) {
  const std::vector<double> samples = timing.at("samples");
  const double middle = timing.at("median");
  if (samples.size() < 2 || middle <= 0) return format_seconds(middle);
  const double spread = (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2 / middle;
  return fmt::format("{} ±{:.0f}%", format_seconds(middle), 100 * spread);
}

std::string time_table(const Json& rows) {
  std::vector<TextRow> table{{"cell", "flags", "status", "ranks", "threads", "runs", "start-up",
                              "of it JIT", "upload", "compute", "of it communication", "download",
                              "total", "an iteration", "streamed", "GB/s", "data in", "ceiling"}};
  for (const Json& row : rows) {
    TextRow& line =
        table.emplace_back(TextRow{name_of(row), row.at("cell").at("flags"), row.at("status")});
    if (!row.contains("seconds")) continue;
    const Json& seconds = row.at("seconds");
    line.push_back(row.value("ranks", 1) > 1 ? row.at("ranks").dump() : "");
    line.push_back(row.at("threads").dump());
    line.push_back(std::to_string(seconds.at("total").at("samples").size()));
    line.push_back(format_seconds(seconds.at("startup")));
    line.push_back(seconds.contains("jit") ? format_seconds(seconds.at("jit")) : "");
    for (const char* phase : {"upload", "compute", "communication", "download", "total"}) {
      line.push_back(seconds.contains(phase) ? with_spread(seconds.at(phase)) : "");
    }
    const double rounds = row.at("answer").value("iterations", 0.0);
    const double compute = seconds.at("compute").at("median");
    line.push_back(rounds > 0 ? format_seconds(compute / rounds) : "");
    const bool streamed = row.contains("streamed_bytes");
    line.push_back(streamed ? format_bytes(row.at("streamed_bytes")) : "");
    if (!row.contains("rate")) continue;
    const Json& rate = row.at("rate");
    line.push_back(fmt::format("{:.1f}", rate.at("bytes").get<double>() / 1e9));
    line.emplace_back(rate.at("in_cache") ? "cache" : "memory");
    if (streamed) line.back() = "the host";
    if (!rate.contains("share")) continue;
    line.push_back(fmt::format("{:.0f}% of {}", 100 * rate.at("share").get<double>(),
                               plain_text(rate.at("bound"))));
  }
  return align_columns(without_empty_columns(table), 3);
}

std::string shared_phases(const Json& rows) {
  std::vector<std::string> parts;
  for (const Json& row : rows) {
    if (!row.contains("seconds") || !parts.empty()) continue;
    for (const auto& [phase, value] : row.at("seconds").items()) {
      if (!value.is_number() || phase == "startup" || phase == "jit" || phase == "cold") continue;
      parts.push_back(fmt::format("{} {}", phase, format_seconds(value)));
    }
  }
  return parts.empty() ? "" : fmt::format("  {}\n", fmt::join(parts, ", "));
}

std::string answer_lines(const Json& rows) {
  std::vector<TextRow> table;
  std::string checked;
  const Json* previous = nullptr;
  for (const Json& row : rows) {
    std::vector<std::string> parts;
    if (row.contains("answer") && previous != nullptr && *previous == row.at("answer")) {
      parts.emplace_back("the same answer");
    } else if (row.contains("answer")) {
      previous = &row.at("answer");
      for (const auto& [key, value] : previous->items()) {
        if (!value.is_null()) parts.push_back(fmt::format("{} {}", key, plain_text(value)));
      }
    }
    if (!parts.empty()) table.push_back({name_of(row), fmt::format("{}", fmt::join(parts, ", "))});
    if (row.contains("reason")) {
      const std::string size =
          row.contains("error") ? fmt::format(" (off by {:.1g})", row.value("error", 0.0)) : "";
      table.push_back({parts.empty() ? name_of(row) : "",
                       plain_text(row.at("status")) + ": " + plain_text(row.at("reason")) + size});
    }
    if (checked.empty()) checked = row.value("checked", "");
  }
  return align_columns(table, 2) + (checked.empty() ? "" : "Checked: " + checked + ".\n");
}

std::string ceiling_lines(const Json& ceilings) {
  std::string text;
  for (const auto& [backend, rates] : ceilings.items()) {
    if (rates.is_null()) continue;
    const auto giga = [&given = rates](const char* name) { return given.value(name, 0.0) / 1e9; };
    text += fmt::format(
        "  {} ceilings: read {:.0f} GB/s, copy {:.0f} GB/s, {}f32 {:.0f} GFLOP/s, f64 {:.0f} "
        "GFLOP/s, launch {}\n",
        backend, giga("read"), giga("copy"),
        rates.contains("bus") ? fmt::format("bus {:.0f} GB/s, ", giga("bus")) : "", giga("f32"),
        giga("f64"), format_seconds(rates.at("launch")));
  }
  return text;
}

std::string winner(const std::optional<double>& gain) {
  if (!gain) return "the times are too short to compare";
  const double ratio = std::max(*gain, 1 / *gain);
  if (ratio < level_within) return "the two are level";
  return fmt::format("the {} wins by {:.1f}x", *gain > 1 ? "GPU" : "CPU", ratio);
}

}  // namespace

std::string verdict_line(std::span<const Row> rows) {
  const auto tuned = [&](const char* backend) {
    return std::ranges::find_if(rows, [&](const Row& row) {
      return row.backend == backend && row.impl == "tuned" && row.verified;
    });
  };
  const auto cpu = tuned("cpu");
  const auto gpu = tuned("gpu");
  if (cpu == rows.end() || gpu == rows.end())
    return "No verdict: it needs verified tuned rows from both the CPU and the GPU.";
  const Speedup gain = speedup(*cpu, *gpu);
  if (!unequal_work(*cpu, *gpu).empty()) return fmt::format("No verdict: {}.", gain.obstacle);
  if (gpu->streamed) {
    return fmt::format("Verdict: the data does not fit on the card; with it streamed, {}.",
                       winner(gain.total));
  }
  return fmt::format("Verdict: on compute alone {}; with transfers {}.", winner(gain.compute),
                     winner(gain.total));
}

std::string heading(const Json& file, const std::string& more, std::string title) {
  std::string text = std::move(title);
  for (const Json& note : file.at("notes")) {
    text += (text.empty() ? "" : "  ") + plain_text(note) + '\n';
  }
  std::string device;
  for (const Json& row : file.at("results")) device = row.value("device", device);
  if (std::ranges::any_of(file.at("results"), [](const Json& row) {
        return row.value("waited", 0.0) > most_waiting;
      })) {
    text +=
        "  the cores were busy, so some times may be far too long; stop other programs, or give "
        "fewer --threads\n";
  }
  return fmt::format("{}{}  on {}{}{}\n{}", text, more, plain_text(file.at("machine").at("cpu")),
                     device.empty() ? "" : " and ", device,
                     ceiling_lines(file.value("ceilings", Json::object())));
}

std::string terminal_report(const Json& file) {
  std::string text = heading(file, shared_phases(file.at("results")));
  const auto op_of = [](const Json& row) { return row.at("workload").value("op", ""); };
  const Json& all = file.at("results");
  for (auto first = all.begin(); first != all.end();) {
    const std::string op = op_of(*first);
    const auto end =
        std::find_if(first, all.end(), [&](const Json& row) { return op_of(row) != op; });
    const Json rows(std::exchange(first, end), end);
    std::vector<Row> read(rows.size());
    std::ranges::transform(rows, read.begin(), read_row);
    text += fmt::format("\n{}{}\n{}\n{}\n", op.empty() ? "" : op + '\n', time_table(rows),
                        answer_lines(rows), verdict_line(read));
  }
  return text;
}

}  // namespace assay
