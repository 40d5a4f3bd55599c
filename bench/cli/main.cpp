#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/cli/commands.hpp"
#include "bench/measure/worker.hpp"
#include "bench/ranks/launched.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"
#include "version.hpp"

namespace assay {
namespace {

constexpr const char* examples = R"(Examples:
  bench --algo kmeans
  bench --algo kmeans --n 4M --dims 32 --k 256 --impl all --json result.json
  bench --algo kmeans --input customers.csv --k 5 --once --output clusters
  bench --algo itemsets --input baskets.csv --min-support 2% --once --output sets.csv
  bench --algo vector --op all --impl tuned,library
  bench sweep --algo kmeans --input customers.csv --k 5
    bench matrix --algo kmeans
  bench suite smoke --json smoke.json
  bench report smoke.json --format latex
  bench compare old/build new/build)";

/// An option that several algorithms have is listed under the first, with each one's help.
void declare(CLI::App& app, std::span<const Option> options, const std::string& group,
             Settings::Values& values) {
  for (const Option& option : options) {
    const std::string flag = std::string("--") + option.name;
    if (CLI::Option* known = app.get_option_no_throw(flag)) {
      const std::string help = known->get_description();
      if (help != option.help)
        known->description(fmt::format("{}\n{}: {}", help, group, option.help));
      continue;
    }
    const auto store = [&values, &option](const std::string& text) { values[option.name] = text; };
    CLI::Option* declared = *option.value == '\0'
                                ? app.add_flag_callback(
                                      flag, [store] { store(""); }, option.help)
                                : app.add_option_function<std::string>(flag, store, option.help)
                                      ->type_name(option.value);
    declared->group(group);
  }
}

Exit dispatch(int argc, char** argv) {
  CLI::App app("Assay: verified CPU-versus-GPU data-mining benchmarks.", "bench");
  app.footer(examples);
  app.set_version_flag("--version", fmt::format("Assay {} ({})", version, commit));
  Settings::Values values;
  declare(app, run_options(), "Running", values);
  for (const Algorithm& algorithm : catalog()) {
    declare(app, algorithm.options, algorithm.name, values);
  }
  CLI::App* explain = app.add_subcommand("explain", "Find why one build is slower than another");
  std::vector<std::string> sources;
  explain->add_option("SOURCE", sources, "the program's source files; none, to read logs");
  declare(*explain, explain_options(), "Options", values);
  explain->footer(R"(Examples:
  bench explain miner.cpp --a 'g++' --b 'nvcc -x cu -O2' --run '{exe} data.txt'
  bench explain --a make.log --b build/compile_commands.json)");
  CLI::App* site = app.add_subcommand("dashboard", "Make a static site from result files");
  std::string site_folder;
  site->footer("")->add_option("DIR", sources, "result files, or folders of them")->required();
  site->add_option("--out", site_folder, "the folder for index.html")->type_name("DIR")->required();
  CLI::App* doctor =
      app.add_subcommand("doctor", "Check the machine and its toolchain")->footer("");
  declare(*doctor, doctor_options(), "Options", values);
  const CLI::App* list =
      app.add_subcommand("list", "Show the algorithms, the suites and the cells built");
  CLI::App* sweep =
      app.add_subcommand("sweep", "Time growing sizes, and find where the GPU starts to win");
  double budget = 45;
  sweep->fallthrough()->footer(
      "It takes the options of a run; see `bench --help`. --n or --input is the largest size.");
  sweep->add_option("--budget", budget, "start no size that would end later than this (45)")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber);
  CLI::App* matrix = app.add_subcommand("matrix", "Time the flag matrix, .cpp beside .cu");
  MatrixOptions matrix_options;
  matrix->fallthrough()->footer(
      "It takes the options of a run; see `bench --help`. --backend, --impl and --flags take "
      "lists.");
  matrix->add_option("--rounds", matrix_options.rounds, "processes for each cell (CPU: 10; GPU: 6)")
      ->type_name("N")
      ->check(CLI::Range(3, 1000));
  matrix->add_flag("--aa", matrix_options.against_itself,
                   "compare each cell with itself, to test this machine's noise");
  std::vector<std::string> paths;
  CLI::App* suite = app.add_subcommand("suite", "Time a fixed list of workloads");
  bool resume = false;
  suite->fallthrough()->footer(
      "It also takes --json, --backend, --impl, --threads and the like; see `bench --help`.");
  suite->add_option("SUITE", paths, "a name that `bench list` gives, or a file")
      ->required()
      ->expected(1);
  suite->add_flag("--resume", resume, "go on from the rows that an interrupted run left in --json");
  CLI::App* report = app.add_subcommand("report", "Make tables of result files")->footer("");
  report->add_option("PATH", paths, "result files, or folders of them")->required();
  declare(*report, report_options(), "Options", values);
  CLI::App* compare = app.add_subcommand("compare", "Find whether the new build or run is slower");
  compare->fallthrough()->footer(
      "With folders it also takes the options of a run; see `bench --help`.\n"
      "It exits with 0 for no regression, 5 for one, 6 if it cannot tell, and 1 for a wrong "
      "answer.");
  compare->add_option("OLD_AND_NEW", paths, "two build folders, or two result files")
      ->required()
      ->expected(2);
  declare(*compare, compare_options(), "Options", values);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return job_ranks().index > 0 || app.exit(error) == 0 ? Exit::ok : Exit::usage;
  }
  if (job_ranks().count > 1 && !app.get_subcommands().empty()) {
    fail(Exit::usage, "under mpirun, only `bench --algo` runs");
  }
  if (*suite) return suite_command(paths.at(0), Settings(values), resume);
  if (*report) return report_command(paths, Settings(values));
  if (*compare) return compare_command(paths.at(0), paths.at(1), Settings(values));
  if (*matrix) return matrix_command(Settings(values), matrix_options);
  if (*explain) return explain_command(sources, Settings(values));
  if (*site) return dashboard_command(sources, site_folder);
  if (*doctor) return doctor_command(Settings(values));
  if (*sweep) return sweep_command(Settings(values), budget);
  return *list ? list_command() : run_command(Settings(values));
}

struct Fault {
  Exit status;
  std::string message;
};

/// Of the exception that is being handled.
Fault current_fault() {
  try {
    throw;
  } catch (const Error& error) {
    return {error.status(), error.what()};
  } catch (const std::bad_alloc&) {
    return {Exit::limit, "out of memory"};
  } catch (const std::exception& error) {
    return {Exit::failed, error.what()};
  }
}

/// Of several ranks, one gives the job's exit status and any message.
int run_program(int argc, char** argv) {
  LaunchedRanks* ranks = nullptr;
  Exit status = Exit::ok;
  try {
    if (argc == 3 && argv[1] == worker_command) {
      run_worker(argv[2]);
      return 0;
    }
    ranks = join_ranks();
    const Exit found = dispatch(argc, argv);
    if (std::fflush(stdout) != 0) fail(Exit::failed, "cannot write the output");
    if (job_ranks().index == 0) status = found;
  } catch (const std::exception&) {
    const Fault fault = current_fault();
    if (ranks == nullptr || ranks->give_up()) {
      std::fprintf(stderr, "bench: %s\n", fault.message.c_str());
      status = fault.status;
    }
  }
  if (ranks != nullptr) ranks->leave(static_cast<int>(status));
  return static_cast<int>(status);
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) { return assay::run_program(argc, argv); }
