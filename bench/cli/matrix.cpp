#include <fmt/ranges.h>
#include <cstdlib>
#include <fstream>

#include "bench/cli/commands.hpp"
#include "bench/cli/matrix_cells.hpp"
#include "bench/cli/options.hpp"
#include "bench/cli/output.hpp"
#include "bench/cli/progress_bar.hpp"
#include "bench/measure/machine.hpp"
#include "bench/report/matrix_tables.hpp"
#include "bench/toolchain/command.hpp"
#include "bench/toolchain/functions_file.hpp"
#include "datasets/base/fail.hpp"

namespace assay {
namespace {

/// The chance that any of a workload's intervals misses its ratio.
constexpr double matrix_risk = 0.01;

/// The algorithm's trial. A user who describes a workload gets only the trial's limit on rows.
Settings trial_settings(const Algorithm& algorithm, const Settings& given, bool device) {
  const bool described =
      given.has("input") || std::ranges::any_of(algorithm.options, [&](const Option& own) {
        return given.has(own.name);
      });
  Settings settings = given;
  for (const std::string& word :
       split_words(device ? algorithm.trial.device : algorithm.trial.host)) {
    const std::string name = word.substr(0, word.find('='));
    if (name == "rows" ? !given.has("rows") && !given.has("n") : !described) {
      settings = settings.with(name, word.substr(name.size() + 1));
    }
  }
  return settings;
}

Functions functions_of(const CellFile& cell) {
  return nlohmann::json::parse(
      std::ifstream(std::filesystem::path(cell.module).replace_extension(".functions")));
}

Json judge_pair(const Entrant& base, const Entrant& other, const Ratio& ratio) {
  constexpr size_t most_named = 5;
  Json pair{{"ratio", ratio.value},
            {"low", ratio.low},
            {"high", ratio.high},
            {"same_code", same_code(base, other)},
            {"same_speed", ratio.unclear() ? Json() : Json(!ratio.differs())}};
  if (!same_code(base, other) && ratio.differs()) {
    Words names = differing_functions(functions_of(base.cell), functions_of(other.cell));
    names.resize(std::min(names.size(), most_named));
    pair["functions"] = names;
  }
  return pair;
}

class MatrixRun {
 public:
  MatrixRun(const Settings& settings, const MatrixOptions& options)
      : options_(options), run_options_(read_run_options(settings)), cells_(settings) {}

  void measure(const Algorithm& algorithm, const Settings& given, bool device) {
    const std::vector<Heat> entries = cells_.heats(algorithm.name, device, options_.against_itself);
    if (entries.empty()) return;
    size_t ratios = 0;
    for (const Heat& heat : entries) ratios += heat.size() - 1;
    const size_t usual_rounds = device ? 6 : 10;  // A card is steadier, and slower to start.
    for (const Settings& variant :
         variants_of(algorithm, trial_settings(algorithm, given, device))) {
      Progress progress{};
      const ProgressBar bar(algorithm.name, progress);
      const auto workload = algorithm.load(variant, progress);
      const SharedMemory heartbeat(sizeof(Progress), "progress");
      Measurer measurer(algorithm, *workload, run_options_, heartbeat);
      std::vector<Heat> heats = entries;
      run_contest(measurer, heats,
                  {options_.rounds.value_or(usual_rounds),
                   matrix_risk / static_cast<double>(greater<size_t>(ratios, 1))},
                  progress);
      Json& study = studies_.emplace_back(
          Json{{"notes", workload->notes()}, {"rows", Json::array()}, {"pairs", Json::array()}});
      for (const Heat& heat : heats) record(heat, study);
    }
  }

  Exit finish(Output& output) const {
    Json file = make_result_file(describe_machine(), cells_.notes() + skipped_, rows_);
    if (rows_.empty()) fail(Exit::unavailable, "nothing can run: {}", fmt::join(skipped_, "; "));
    file["matrix"] = studies_;
    output.write(matrix_report(file), file);
    return status_;
  }

 private:
  void record(const Heat& heat, Json& study) {
    const size_t base = rows_.size();
    for (const Entrant& entrant : heat) {
      const Json& row = entrant.measurement.row;
      const Exit exit = entrant.measurement.exit;
      if (exit == Exit::unavailable) {
        skipped_.push_back(fmt::format("skipped {}: {}", entrant.cell.module.stem().string(),
                                       row.value("reason", "")));
        if (entrant.cell.users && entrant.cell.backend != "gpu") status_ = worse(status_, exit);
        continue;
      }
      if (!entrant.ratios.empty()) {
        Json pair{{"base", base}, {"other", rows_.size()}};
        pair.update(judge_pair(heat[0], entrant, entrant.ratios[0]));
        study["pairs"].push_back(pair);
      }
      study["rows"].push_back(rows_.size());
      rows_.push_back(row);
      status_ = worse(status_, exit);
    }
  }

  MatrixOptions options_;
  RunOptions run_options_;
  MatrixCells cells_;
  Json rows_ = Json::array();
  Json studies_ = Json::array();
  Words skipped_;
  Exit status_ = Exit::ok;
};

}  // namespace

Exit matrix_command(const Settings& given, const MatrixOptions& options) {
  given.forbid({"output", "save-data", "once", "repeats", "gpu-memory"}, "is not for the matrix");
  given.check_destinations();
  std::span<const Algorithm> algorithms = catalog();
  if (given.has("algo")) {
    algorithms = {&algorithm_in(given), 1};
  } else {
    refuse_workload_options(given, "needs --algo");
  }
  MatrixRun run(given, options);
  Output output(given.text("json"));
  output.open();
  setenv("CUDA_CACHE_DISABLE", "1", 1);  // The driver's cache would hide what JIT costs.
  for (const Algorithm& algorithm : algorithms) {
    for (const bool device : {false, true}) run.measure(algorithm, given, device);
  }
  return run.finish(output);
}

}  // namespace assay
