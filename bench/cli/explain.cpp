#include <nlohmann/json.hpp>

#include "bench/cli/commands.hpp"
#include "bench/cli/output.hpp"
#include "bench/doctor/driver.hpp"
#include "bench/explain/experiment.hpp"
#include "bench/explain/report.hpp"
#include "bench/logs/compare.hpp"
#include "bench/toolchain/process.hpp"

namespace assay {
namespace {

constexpr std::array explain_option_list{
    Option{"a", "COMMAND|FILE",
           "with SOURCE, a compile command such as 'g++'; without, a build log"},
    Option{"b", "COMMAND|FILE", "the one to compare it with, such as 'nvcc -x cu -O2'"},
    Option{"run", "COMMAND", "how to run the program, as in '{exe} data.txt'"},
    Option{"stdin", "FILE", "the program's standard input (none)"},
    Option{"timeout", "SECONDS", "fail a run that takes longer (60)"},
    findings_option,
};

int first_card() {
  static const doctor::Driver driver = doctor::ask_driver();
  return driver.devices.empty() ? 0 : driver.devices.front().capability;
}

explain::Explanation explain_program(const Words& sources, const Words& commands,
                                     const Settings& settings) {
  if (commands.size() != 2) fail(Exit::usage, "with SOURCE, give two commands: --a and --b");
  explain::RunOptions run;
  run.command = settings.text("run").value_or(run.command);
  run.input = settings.text("stdin").value_or(run.input);
  run.timeout = static_cast<double>(settings.count("timeout", 1).value_or(60));
  fail_on_interrupt();
  return explain::explain_by_experiment(
      {sources, {commands[0], commands[1]}, run, first_card, [](const std::string& step) {
         fmt::print(stderr, "{}\n", step);
       }});
}

explain::Explanation explain_files(const Words& paths, const Settings& settings) {
  settings.forbid({"run", "stdin", "timeout"}, "needs a SOURCE to build; logs are only read");
  for (const std::string& path : paths) {
    const Words words = split_words(path);
    const auto is_compiler = [](const auto& word) { return compiler_dialect(word).has_value(); };
    if (std::ranges::any_of(words, is_compiler) && !std::filesystem::exists(path)) {
      fail(Exit::usage,
           "there is no log '{}'; to build with it, name the source first: "
           "bench explain SOURCE --a COMMAND --b COMMAND",
           path);
    }
  }
  return explain::explain_logs(paths, first_card());
}

/// Each word of the commands, and each part of one that may name a file, as in --in=FILE or @FILE.
Words files_named_in(const Words& commands) {
  Words names;
  for (const std::string& command : commands) {
    for (const std::string& word : split_words(command)) {
      names.push_back(word);
      for (const std::string& item : explain::list_items(word)) {
        names.push_back(item.substr(item.find_first_of("=@") + 1));
      }
    }
  }
  return names;
}

}  // namespace

std::span<const Option> explain_options() { return explain_option_list; }

Exit explain_command(const std::vector<std::string>& sources, const Settings& settings) {
  if (!settings.has("a")) {
    fail(Exit::usage, "give --a: with SOURCE a compile command, and without it a build log");
  }
  Words sides;
  for (const char* name : {"a", "b"}) {
    if (const auto given = settings.text(name)) sides.push_back(*given);
  }
  if (const auto json = settings.text("json")) {
    Words inputs = sources + sides + Words{settings.text("stdin").value_or("")};
    if (!sources.empty())
      inputs = inputs + files_named_in(sides + Words{settings.text("run").value_or("")});
    for (const std::string& input : inputs) refuse_to_replace(*json, input);
  }
  Output output(settings.text("json"));
  output.open();
  const explain::Explanation found =
      sources.empty() ? explain_files(sides, settings) : explain_program(sources, sides, settings);
  output.write(explain::as_text(found), explain::as_json(found));
  return found.conclusion == explain::Conclusion::unexplained ? Exit::inconclusive : Exit::ok;
}

}  // namespace assay
