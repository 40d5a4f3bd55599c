#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/cli/suite_file.hpp"
#include "bench/measure/machine.hpp"
#include "bench/report/tables.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

/// A hash for each workload, which tells whether another run has done it already.
std::vector<std::string> plan_of(const Suite& suite) {
  std::vector<std::string> plan;
  std::map<std::string, int> repeats;
  for (const SuiteEntry& entry : suite.entries) {
    std::string text = to_text({suite.processes, entry.name, entry.settings.values()});
    text += std::to_string(++repeats[text]);
    plan.push_back(hash_of({std::as_bytes(std::span(text))}));
  }
  return plan;
}

/// A suite's result file as it grows, and the copy of it that outlasts an interruption.
class SuiteRun {
 public:
  SuiteRun(Suite suite, const std::optional<std::string>& json_path, bool resume)
      : suite_(std::move(suite)),
        plan_(plan_of(suite_)),
        file_(make_result_file(describe_machine(), {}, Json::array())) {
    file_["suite"] = {{"name", suite_.path.stem().string()},

                      {"done", Json::array()},
                      {"finished", false}};
    namespace fs = std::filesystem;
    const std::string path = json_path.value_or("-");
    if (path == "-" || (fs::exists(path) && (!fs::is_regular_file(path) || fs::is_symlink(path)))) {
      if (resume) fail(Exit::usage, "--resume needs --json FILE, with the file to go on from");
      return;
    }
    refuse_to_replace(path, suite_.path);
    spare_ = path + ".unfinished";
    if (fs::exists(spare_) && !resume) {
      fail(Exit::usage,
           "{} holds the rows of an interrupted run; go on from them with --resume, or delete it",
           spare_);
    }
    // An earlier file stays whole until there is a finished one to take its place.
    checkpoint_ = fs::exists(spare_) || (fs::exists(path) && !resume) ? spare_ : path;
    if (resume && fs::exists(checkpoint_)) go_on_from(read_json(checkpoint_));
  }

  Exit run(Output& output) {
    Exit status = Exit::ok;
    for (size_t index = 0; index < suite_.entries.size(); ++index) {
      const Json& done = file_["suite"]["done"];
      if (!std::ranges::contains(done, Json(plan_[index])))
        status = worse(status, run_entry(index));
    }
    if (file_["results"].empty()) fail(status, "no workload of the suite could run");
    const ResultFile result = read_result_file(file_, checkpoint_);
    for (const Row& row : result.rows) status = row.compute ? status : Exit::failed;
    const std::string text = to_terminal(tabulate({&result, 1}));
    if (result.unfinished && !spare_.empty() && checkpoint_ == spare_) {
      fmt::print("{}\nThe suite is unfinished, so its rows are in {}.\n", text, spare_);
      return status;
    }
    output.write(text, file_);
    if (!spare_.empty()) std::filesystem::remove(spare_);
    return status;
  }

 private:
  void go_on_from(Json earlier) {
    const ResultFile stored = read_result_file(earlier, checkpoint_);
    const auto require = [&](bool holds, const char* otherwise) {
      if (!holds) fail(Exit::usage, "cannot resume from {}: it is {}", checkpoint_, otherwise);
    };
    const Json& done = earlier["suite"]["done"];
    require(done.is_array(), "not from `bench suite`");
    require(std::ranges::all_of(done,
                                [&](const Json& hash) {
                                  return hash.is_string() &&
                                         std::ranges::contains(plan_, hash.get<std::string>());
                                }),
            "of other workloads or options");
    require(file_["commit"] == Json(stored.commit), "of another commit");
    require(file_["machine"]["id"] == Json(stored.machine.id), "of another machine");
    earlier["suite"]["finished"] = done.size() == plan_.size();
    earlier["notes"] = Json::array();
    for (const std::string& note : stored.notes) {
      if (!note.starts_with("skipped workload ")) earlier["notes"].push_back(note);
    }
    file_ = std::move(earlier);
  }

  /// A workload that cannot run is noted, and is left for a later `--resume`.
  Exit run_entry(size_t index) {
    const std::string place = fmt::format("workload {} of {}", index + 1, suite_.entries.size());
    const std::string excuse = fmt::format("skipped {}: ", place);
    Exit status = Exit::ok;
    try {
      status = measure(suite_.entries[index], place);
      file_["suite"]["done"].push_back(plan_[index]);
    } catch (const Error& error) {
      fmt::print(stderr, "bench: {}{}\n", excuse, error.what());
      file_["notes"].push_back(excuse + error.what());
      status = error.status();
    }
    file_["suite"]["finished"] = file_["suite"]["done"].size() == suite_.entries.size();
    if (!checkpoint_.empty() && !file_["results"].empty()) write_file(checkpoint_, to_text(file_));
    return status;
  }

  Exit measure(const SuiteEntry& entry, const std::string& place) {
    // Ceilings are those of the run's threads and card.
    const bool usual =
        entry.settings.text("threads") == suite_.entries[0].settings.text("threads") &&
        entry.settings.text("device") == suite_.entries[0].settings.text("device");
    Campaign campaign(entry.settings,
                      usual ? file_.value("ceilings", Json::object()) : Json::object());
    for (const Settings& variant : campaign.variants()) {
      const auto workload = campaign.load(variant);
      campaign.measure(*workload, name_in_suite(entry, variant), suite_.processes);
      campaign.note(workload->notes());
    }
    const Json part = campaign.file();
    for (const Json& stored : part.at("results")) {
      const Row row = read_row(stored);
      fmt::print(stderr, "{}: {}, {} {}: {}\n", place, printable(workload_name(row)), row.backend,
                 row.impl, row.compute ? format_timing(row.compute) : row.status);
      file_["results"].push_back(stored);
    }
    for (const Json& note : part.at("notes")) {
      if (!std::ranges::contains(file_["notes"], note)) file_["notes"].push_back(note);
    }
    if (usual && part.contains("ceilings")) file_["ceilings"] = part.at("ceilings");
    return campaign.status();
  }

  Suite suite_;
  std::vector<std::string> plan_;
  Json file_;
  std::string spare_;
  std::string checkpoint_;  ///< Empty if `--json` names no plain file.
};

}  // namespace

Exit suite_command(const std::string& name, const Settings& given, bool resume) {
  SuiteRun run(read_suite(name, given), given.text("json"), resume);
  Output output(given.text("json"));
  output.open();
  return run.run(output);
}

}  // namespace assay
