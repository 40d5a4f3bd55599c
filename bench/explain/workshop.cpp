#include "bench/explain/workshop.hpp"

#include <unistd.h>

#include <algorithm>

#include "bench/explain/build.hpp"
#include "bench/logs/symptoms.hpp"
#include "bench/toolchain/process.hpp"

namespace assay::explain {
namespace {

constexpr std::string_view placeholder = "{exe}";
constexpr size_t longest_excerpt = 2000;

std::string with_advice(std::string message, const std::string& printed) {
  message.erase(message.find_last_not_of('\n') + 1);
  const auto known = symptom_in(printed);
  return known ? fmt::format("{}\nCause: {}.\nFix: {}.", message, known->text, known->fix)
               : message;
}

/// The compiler runs in the program's folder, so whatever it writes by the way goes there.
void run_compiler(const Program& program, const Words& command, const Words& outputs) {
  constexpr double an_hour = 3600;
  const Ending ending = run_child({.arguments = command + outputs,
                                   .environment = Workshop::tool_environment(program),
                                   .with_errors = true,
                                   .contained = true,
                                   .folder = program.folder},
                                  an_hour);
  if (ending.fault.empty()) return;
  throw Error(Exit::failed, with_advice(fmt::format("{} does not build: {}\n{}", program.name,
                                                    join_words(command),
                                                    ending.output.substr(0, longest_excerpt)),
                                        ending.output));
}

}  // namespace

Workshop::Workshop(const RunOptions& options)
    : options_(options), command_(words_without_shell(options.command)) {
  if (!options.command.contains(placeholder)) {
    fail(Exit::usage, "--run must hold {0}, which stands for the program, as in '{0} data.txt'",
         placeholder);
  }
  if (access(options.input.c_str(), R_OK) != 0) {
    fail(Exit::usage, "cannot read {}: {}", options.input, system_reason());
  }
  if (options.input != RunOptions().input && !std::filesystem::is_regular_file(options.input)) {
    fail(Exit::usage, "--stdin is read again for each run, so it must be a file");
  }
}

Words Workshop::tool_environment(const Program& program) {
  return environment_of(program.build) + Words{"TMPDIR=" + program.folder.string()};
}

Program& Workshop::build(const Compile& build, const std::string& name) {
  // Paths of one length, since a program's path moves its stack.
  const std::string folder = scratch_.path(fmt::format("{:04}", programs_.size()));
  Program& program =
      programs_.emplace_back(Program{name, build, std::filesystem::absolute(folder)});
  create_directory(program.folder);
  Words extra = flag_of("-ffunction-sections").words_for(build.dialect);
  if (build.dialect == Dialect::nvcc) extra.emplace_back("--keep");
  for (const std::string& source : build.sources) {
    program.objects.push_back(program.folder / fmt::format("{}.o", program.objects.size()));
    run_compiler(program, compile_command(build, source),
                 extra + Words{"-o", program.objects.back()});
  }
  run_compiler(program, link_command(build, program.objects), {"-o", program.folder / "program"});
  return program;
}

Timer Workshop::timer_for(Program& program) {
  if (program.first_seconds == 0) program.first_seconds = run(program);
  return [this, &program] { return run(program); };
}

double Workshop::run(Program& program) const {
  const std::string folder = program.folder;
  Launch launch{.arguments = command_, .contained = true, .input = options_.input};
  // An instrumented program would write its profile into the user's folders.
  launch.environment = environment_of(program.build) +
                       Words{"GCOV_PREFIX=" + folder, "GMON_OUT_PREFIX=" + folder + "/gmon",
                             "LLVM_PROFILE_FILE=" + folder + "/profile"};
  const auto first = std::ranges::find_if_not(launch.arguments, is_assignment);
  launch.environment.insert(launch.environment.end(), launch.arguments.begin(), first);
  launch.arguments.erase(launch.arguments.begin(), first);
  if (launch.arguments.empty()) fail(Exit::usage, "--run names no program");
  for (std::string& word : launch.arguments) {
    const size_t at = word.find(placeholder);
    if (at != std::string::npos) word.replace(at, placeholder.size(), folder + "/program");
  }
  const Ending ending = run_child(launch, options_.timeout);
  if (ending.stalled) {
    fail(Exit::failed,
         "{}'s program did not end within {} s: it hangs, or needs a smaller input (--run) or "
         "longer (--timeout)",
         program.name, options_.timeout);
  }
  if (!ending.fault.empty()) {
    const std::string& said = ending.errors.empty() ? ending.output : ending.errors;
    const std::string last = said.substr(said.size() - std::min(said.size(), longest_excerpt));
    throw Error(Exit::failed, with_advice(fmt::format("{}'s program failed: {}\n{}", program.name,
                                                      ending.fault, last),
                                          last));
  }
  program.output.see(ending.output);
  return ending.seconds;
}

}  // namespace assay::explain
