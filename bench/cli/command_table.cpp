#include "bench/cli/command_table.hpp"

#include <algorithm>
#include <sstream>

#include "bench/cli/commands.hpp"
#include "bench/cli/options.hpp"
#include "bench/cli/suite_file.hpp"
#include "bench/toolchain/installed.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

constexpr std::array options_of_sweep{
    Option{"budget", "SECONDS", "start no size that would end later than this (45)"}};
constexpr std::array options_of_matrix{
    Option{"rounds", "N", "processes for each cell (CPU: 10; GPU: 6)"},
    Option{"aa", "", "compare each cell with itself, to test this machine's noise"}};
constexpr std::array options_of_suite{
    Option{"resume", "", "go on from the rows that an interrupted run left in --json"}};
constexpr std::array options_of_dashboard{Option{"out", "DIR", "the folder for index.html"}};
constexpr std::array options_of_list{kernels_option};

Exit start_sweep(const Words& /*operands*/, const Settings& settings) {
  const std::string text = settings.text("budget").value_or("45");
  const double budget = parse_number(text, '.').value_or(0);
  if (budget > 0) return sweep_command(settings.without(options_of_sweep), budget);
  fail(Exit::usage, "--budget is {}; it must be a number of seconds above 0", printable(text));
}

Exit start_matrix(const Words& /*operands*/, const Settings& settings) {
  const auto rounds = settings.count("rounds", 3);
  if (rounds && *rounds > 1000)
    fail(Exit::usage, "--rounds is {}; it must be at most 1000", *rounds);
  return matrix_command(settings.without(options_of_matrix), {rounds, settings.has("aa")});
}

Exit start_suite(const Words& operands, const Settings& settings) {
  return suite_command(operands.at(0), settings.without(options_of_suite), settings.has("resume"));
}

Exit start_dashboard(const Words& operands, const Settings& settings) {
  const auto folder = settings.text("out");
  if (!folder) fail(Exit::usage, "--out is required: the folder for index.html");
  return dashboard_command(operands, *folder);
}

std::vector<Command> describe_commands() {
  const Option result_files{"PATH", "PATH", "result files, or folders of them"};
  return {
      {.name = "",
       .summary = "Assay: verified CPU-versus-GPU data-mining benchmarks.",
       .measures = true,
       .notes = "`bench COMMAND --help` has each command's options and examples.",
       .examples = R"(bench --algo kmeans
bench --algo kmeans --n 200k --dims 32 --k 100 --impl all --json result.json
bench --algo kmeans --input {share}/samples/fish.csv --k 3 --once --output clusters
bench --algo itemsets --input {share}/samples/breakfast.csv --min-support 20% --once --output sets.csv
bench --algo vector --op dot,scan --impl tuned,library)",
       .run = [](const Words&, const Settings& settings) { return run_command(settings); }},
      {.name = "list",
       .summary = "Show the algorithms, the suites and the cells built",
       .options = options_of_list,
       .examples = "bench list",
       .run = [](const Words&, const Settings& settings) { return list_command(settings); }},
      {.name = "doctor",
       .summary = "Check the machine and its toolchain",
       .options = doctor_options(),
       .examples = "bench doctor\nbench doctor --json findings.json",
       .run = [](const Words&, const Settings& settings) { return doctor_command(settings); }},
      {.name = "matrix",
       .summary = "Time the flag matrix, .cpp beside .cu",
       .options = options_of_matrix,
       .measures = true,
       .notes = "It takes the options of a run; see `bench --help`. --backend, --impl and --flags "
                "take lists.\nIts cells are outside the default build; it says how to get them.",
       .examples = R"(bench matrix --algo kmeans --impl plain --flags default,O3
bench matrix --algo vector --op dot --flags O3 --aa)",
       .run = start_matrix},
      {.name = "explain",
       .summary = "Find why one build is slower than another",
       .operand = {"SOURCE", "FILE", "the program's source files; none, to read logs"},
       .most_operands = -1,
       .options = explain_options(),
       .examples = R"(bench explain {share}/examples/density.cpp --a 'g++' --b 'g++ -O2'
echo 'g++ -c miner.cpp' >ide.log; echo 'nvcc -O2 -c miner.cu' >make.log
bench explain --a ide.log --b make.log)",
       .run = explain_command},
      {.name = "sweep",
       .summary = "Time growing sizes, and find where the GPU starts to win",
       .options = options_of_sweep,
       .measures = true,
       .notes =
           "It takes the options of a run; see `bench --help`. --n or --input is the largest size.",
       .examples = R"(bench sweep --algo vector --op triad --budget 10
bench sweep --algo kmeans --n 500k --dims 8 --k 20 --json sweep.json)",
       .run = start_sweep},
      {.name = "suite",
       .summary = "Time a fixed list of workloads",
       .operand = {"SUITE", "NAME|FILE", "a name that `bench list` gives, or a file",
                   [](const Settings&) { return suite_names(); }},
       .least_operands = 1,
       .most_operands = 1,
       .options = options_of_suite,
       .measures = true,
       .notes = "It also takes --json, --backend, --impl, --threads and the like; see `bench "
                "--help`.",
       .examples = "bench suite smoke --json smoke.json",
       .run = start_suite},
      {.name = "report",
       .summary = "Make tables of result files",
       .operand = result_files,
       .least_operands = 1,
       .most_operands = -1,
       .options = report_options(),
       .examples = R"(bench --algo vector --op dot --impl all --json result.json
bench report result.json --format latex --output tables.tex)",
       .run = report_command},
      {.name = "compare",
       .summary = "Find whether the new build or run is slower",
       .operand = {"OLD_AND_NEW", "PATH", "two build folders, or two result files"},
       .least_operands = 2,
       .most_operands = 2,
       .options = compare_options(),
       .measures = true,
       .notes = "With folders it also takes the options of a run; see `bench --help`.\nIt exits "
                "with 0 for no regression, 5 for one, 6 if it cannot tell, and 1 for a wrong "
                "answer.",
       .examples = R"(bench --algo kmeans --json old.json
bench --algo kmeans --json new.json
bench compare old.json new.json --markdown gate.md)",
       .run =
           [](const Words& operands, const Settings& settings) {
             return compare_command(operands.at(0), operands.at(1), settings);
           }},
      {.name = "dashboard",
       .summary = "Make a static site from result files",
       .operand = result_files,
       .least_operands = 1,
       .most_operands = -1,
       .options = options_of_dashboard,
       .examples = R"(bench --algo vector --op dot --impl all --json result.json
bench dashboard result.json --out site)",
       .run = start_dashboard},
  };
}

}  // namespace

std::vector<Option> Command::all_options(const std::string& algo) const {
  std::vector<Option> all(options.begin(), options.end());
  if (!measures) return all;
  all.append_range(run_options());
  const bool one = std::ranges::contains(algorithm_names(), algo);
  for (const Algorithm& algorithm : catalog()) {
    if (!one || algorithm.name == algo) all.append_range(algorithm.options);
  }
  return all;
}

std::string Command::footer() const {
  std::string text = *notes == '\0' ? "Examples:" : fmt::format("{}\n\nExamples:", notes);
  const std::string share = join_words({installed("share/assay")});
  std::istringstream lines(examples);
  for (std::string line; std::getline(lines, line);) {
    text += "\n  " + fmt::format(fmt::runtime(line), fmt::arg("share", share));
  }
  return text;
}

std::span<const Command> command_table() {
  static const std::vector<Command> commands = describe_commands();
  return commands;
}

const Command& command_named(std::string_view name) {
  const auto found = std::ranges::find(command_table(), name, &Command::name);
  return found == command_table().end() ? command_table().front() : *found;
}

}  // namespace assay
