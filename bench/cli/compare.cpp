#include "bench/cli/commands.hpp"
#include "bench/cli/compare_builds.hpp"
#include "bench/cli/options.hpp"
#include "bench/cli/output.hpp"
#include "bench/gate/summary.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr std::array own_options{
    Option{"min-effect", "SHARE", "the least change that counts, as 5% or 0.05 (5%)"},
    Option{"markdown", "FILE", "write a summary for a pull request; - is standard output"},
    Option{"suite", "NAME|FILE", "folders: the workloads, unless --algo gives one (smoke)",
           [](const Settings&) { return suite_names(); }},
    Option{"rounds", "N", "folders: the least processes a side (CPU: 20; GPU: 10)"},
    Option{"spread", "SHARE", "files: the least standard deviation between runs (3%)"},
    findings_option};

double share_in(const Settings& settings, const char* name, double otherwise) {
  const auto given = settings.text(name);
  if (!given) return otherwise;
  const bool percent = given->ends_with('%');
  const double value =
      parse_number(given->substr(0, given->size() - (percent ? 1 : 0)), '.').value_or(-1);
  const bool usable = value >= 0 && value < (percent ? 1e6 : 1);
  if (!usable) {
    fail(Exit::usage, "--{} is {}; it must be a share, such as 5% or 0.05", name,
         printable(*given));
  }
  return percent ? value / 100 : value;
}

gate::Comparison on_folders(const Builds& builds, const Settings& settings, double bound) {
  settings.forbid({"spread", "output", "save-data", "once", "repeats"}, "is not for build folders");
  const Settings given = settings.without(own_options);
  if (given.has("algo")) settings.forbid({"suite"}, "cannot go with --algo");
  refuse_pipe(given, "a second pass reads --input again");
  std::vector<SuiteEntry> workloads{{"", given}};
  if (!given.has("algo"))
    workloads = read_suite(settings.text("suite").value_or("smoke"), given).entries;
  return compare_builds(builds, workloads, settings.count("rounds", 5), bound);
}

gate::Comparison on_files(const std::string& before, const std::string& after,
                          const Settings& settings, double bound) {
  for (const auto& option : settings.values()) {
    const std::string& name = option.first;
    if (name == "suite" || name == "rounds" || settings.without(own_options).has(name)) {
      fail(Exit::usage, "--{} is for build folders, and these are files", name);
    }
  }
  const ResultFile old_file = read_result_file(read_json(before), before);
  return gate::compare_files(old_file, read_result_file(read_json(after), after), bound,
                             share_in(settings, "spread", 0.03));
}

}  // namespace

std::span<const Option> compare_options() { return own_options; }

Exit compare_command(const std::string& before, const std::string& after,
                     const Settings& settings) {
  const double bound = 1 + share_in(settings, "min-effect", level_within - 1);
  const bool folders = std::filesystem::is_directory(before);
  for (const std::string& path : {before, after}) {
    if (!std::filesystem::exists(path)) fail(Exit::usage, "{} does not exist", path);
  }
  if (folders != std::filesystem::is_directory(after)) {
    fail(Exit::usage, "compare two build folders or two result files, not one of each");
  }
  settings.check_destinations({before, after, settings.text("suite").value_or("")});
  Output output(settings.text("json"));
  output.open();
  const auto summary_path = settings.text("markdown");
  std::optional<AtomicFile> summary;
  if (summary_path && summary_path != "-") summary.emplace(*summary_path);

  const gate::Comparison comparison = folders ? on_folders({before, after}, settings, bound)
                                              : on_files(before, after, settings, bound);
  const Document document = gate::summarise(comparison);
  output.write(summary_path == "-" ? to_markdown(document) : to_terminal(document),
               gate::describe(comparison));
  if (summary) {
    summary->write(to_markdown(document));
    summary->commit();
  }
  return comparison.status();
}

}  // namespace assay
