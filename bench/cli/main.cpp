#include <CLI/CLI.hpp>
#include <cstdio>

#include "bench/cli/commands.hpp"
#include "bench/cli/completion.hpp"
#include "bench/measure/worker.hpp"
#include "bench/ranks/launched.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"
#include "version.hpp"

namespace assay {
namespace {

/// An option that several algorithms have is listed under the first, with each one's help.
void declare(CLI::App& app, std::span<const Option> options, const std::string& group,
             Settings::Values& values) {
  for (const Option& option : options) {
    const std::string flag = std::string("--") + option.name;
    if (CLI::Option* known = app.get_option_no_throw(flag)) {
      const std::string help = known->get_description();
      if (const std::string value = known->get_type_name(); value != option.value) {
        known->type_name(words_in(value).empty() ? value + '|' + option.value : "NAME");
      }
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

void declare(CLI::App& app, const Command& command, Words& operands, Settings::Values& values) {
  declare(app, command.options, "Options", values);
  if (command.most_operands == 0) return;
  app.add_option(command.operand.name, operands, command.operand.help)
      ->type_name("")
      ->expected(command.least_operands > 0 ? command.least_operands : 1, command.most_operands)
      ->required(command.least_operands > 0);
}

Exit dispatch(int argc, char** argv) {
  const Command& plain_run = command_table().front();
  CLI::App app(plain_run.summary, "bench");
  app.set_version_flag("--version", fmt::format("Assay {} ({})", version, commit));
  Words operands;
  Settings::Values values;
  declare(app, run_options(), "Running", values);
  for (const Algorithm& algorithm : catalog()) {
    declare(app, algorithm.options, algorithm.name, values);
  }
  for (const Command& command : command_table().subspan(1)) {
    declare(*app.add_subcommand(command.name, command.summary)->fallthrough(command.measures),
            command, operands, values);
  }
  app.require_subcommand(0, 1);
  const auto chosen = [&]() -> const Command& {
    return command_named(app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name());
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (job_ranks().index > 0) return Exit::ok;
    Words stray = app.remaining(true);
    std::erase(stray, "--");
    if (error.get_exit_code() != 0 && !stray.empty()) refuse_word(chosen(), stray[0]);
    const int status = app.exit(error);
    // As CLI11's own footer, long examples would be broken across lines.
    if (error.get_name() == "CallForHelp") fmt::print("{}\n", chosen().footer());
    return status == 0 ? Exit::ok : Exit::usage;
  }
  if (job_ranks().count > 1 && &chosen() != &plain_run) {
    fail(Exit::usage, "under mpirun, only `bench --algo` runs");
  }
  return chosen().run(operands, Settings(values));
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
    if (argc > 1 && argv[1] == complete_command) {
      fmt::print("{}", completions({argv + 2, argv + argc}));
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
  if (ranks != nullptr) ranks->leave(std::to_underlying(status));
  return std::to_underlying(status);
}

}  // namespace
}  // namespace assay

int main(int argc, char** argv) { return assay::run_program(argc, argv); }
