#include "bench/explain/build.hpp"

#include <algorithm>
#include <array>

#include "bench/flags/linker.hpp"
#include "bench/logs/symptoms.hpp"
#include "bench/toolchain/process.hpp"
#include "datasets/base/fail.hpp"

namespace assay::explain {
namespace {

namespace fs = std::filesystem;

bool is_launcher(std::string_view word) {
  return std::ranges::contains(std::array{"env", "ccache", "sccache", "distcc"}, file_name(word));
}

void find_file(std::string& file) {
  if (!fs::is_regular_file(file)) fail(Exit::usage, "there is no file {}", file);
  file = fs::absolute(file).lexically_normal();
}

/// A compiler that finds no profile, or one that does not fit, only warns.
void refuse_profile(const Flag& flag) {
  for (const char* name : {"-fprofile-use", "-fprofile-instr-use", "-fprofile-sample-use",
                           "-fauto-profile", "-fbranch-probabilities"}) {
    if (!flag.text.starts_with(name)) continue;
    fail(Exit::usage,
         "{} cannot be timed: a profile fits the objects that it was made from, and explain "
         "builds others in a scratch folder; leave it out of both commands",
         flag.text);
  }
}

void make_absolute(Flag& flag) {
  if (flag.is_input()) find_file(flag.text);
  const bool reads = flag.rule->role == Role::path || flag.rule->role == Role::host_path ||
                     (flag.text.starts_with("-ccbin=") && flag.text.contains('/'));
  std::error_code error;
  if (reads && fs::exists(flag.value(), error)) {
    flag = flag.with(fs::absolute(flag.value()).string());
  }
}

/// The file that a command compiles for `source`.
std::string adopt_source(Compile& build, const fs::path& source) {
  const auto twin = std::ranges::find(build.sources, source.stem(),
                                      [](const fs::path& path) { return path.stem(); });
  if (twin == build.sources.end()) return source;
  const fs::path named = *twin;
  build.sources.erase(twin);
  if (fs::exists(named)) return named;
  if (build.language.empty()) build.language = named.extension() == ".cu" ? "cu" : "c++";
  return source;
}

void resolve_files(Compile& build, const Words& sources) {
  Words own;
  for (const std::string& source : sources) own.push_back(adopt_source(build, source));
  build.sources = own + build.sources;
  std::ranges::for_each(build.sources, find_file);
  std::ranges::for_each(build.flags, make_absolute);
  root_linker_inputs(build.flags);
  if (!build.unread.empty()) fail(Exit::usage, "cannot read flags from {}", build.unread.front());
}

Words flags_of(const Compile& build, bool linking) {
  Words words;
  for (const Flag& flag : build.flags) {
    if (linking || flag.rule->role != Role::link) words = words + flag.words_for(build.dialect);
  }
  return words;
}

}  // namespace

Words words_without_shell(const std::string& command) {
  Words words = split_words(command);
  for (const std::string& word : words) {
    const bool redirects = word.starts_with('<') || word.starts_with('>') || word.starts_with("2>");
    const bool expands = word.starts_with("$(") || word.starts_with('`');
    if (redirects || expands || word == "|" || word == "&&" || word == "||" || word == ";") {
      fail(Exit::usage, "commands are not run by a shell, so `{}` cannot work in: {}{}", word,
           command, word.starts_with('<') ? "\nUse --stdin FILE." : "");
    }
  }
  return words;
}

Compile plan_build(const std::string& command, const Words& sources) {
  Words words = words_without_shell(command);
  const auto program = std::ranges::find_if(
      words, [](const std::string& word) { return !is_assignment(word) && !is_launcher(word); });
  if (program == words.end() || program->starts_with('-')) {
    fail(Exit::usage, "'{}' names no compiler; give a whole command, such as 'g++ -O2'", command);
  }
  Words variables;
  std::copy_if(words.begin(), program, std::back_inserter(variables), is_assignment);
  Surroundings surroundings;
  for (const std::string_view name : {nvcc_prepend, nvcc_append}) {
    surroundings.variables.push_back(fmt::format("{}={}", name, variable(name, variables)));
  }
  Compile build = parse_compile({program, words.end()}, surroundings);
  const auto path = find_program(build.program, variables);
  if (!path && fs::is_regular_file(build.program)) {
    fail(Exit::usage, "{} is not a compiler; to compare logs, leave out SOURCE", build.program);
  }
  if (!path) {
    const std::string message = build.program + " is not on PATH";
    const auto known = symptom_in(message);
    fail(Exit::unavailable, "{}; {}", message, known ? known->fix : "install it, or give its path");
  }
  if (build.dialect == Dialect::msvc) fail(Exit::usage, "cl is known only from logs");
  build.program = *path;
  for (const std::string& word : variables) {
    if (!word.starts_with(nvcc_prepend) && !word.starts_with(nvcc_append)) {
      build.flags.push_back(assignment(word));
    }
  }
  std::ranges::for_each(build.flags, refuse_profile);
  resolve_files(build, sources);
  return build;
}

Words environment_of(const Compile& build) {
  Words environment{fmt::format("{}=", nvcc_prepend), fmt::format("{}=", nvcc_append)};
  for (const Flag& flag : build.flags) {
    if (flag.rule->role == Role::environment) environment.push_back(flag.text);
  }
  return environment;
}

Words compile_command(const Compile& build, const std::string& source) {
  Words words = Words{build.program} + flags_of(build, false);
  std::string language = build.language;
  // clang++ would take a .cu file for CUDA, but g++ for something to link.
  const bool knows_cuda =
      build.dialect == Dialect::nvcc || file_name(build.program).contains("clang");
  if (language.empty() && source.ends_with(".cu") && !knows_cuda) language = "c++";
  if (!language.empty()) words = words + Words{"-x", language};
  return words + Words{"-c", source};
}

Words link_command(const Compile& build, const Words& objects) {
  return Words{build.program} + objects + flags_of(build, true);
}

}  // namespace assay::explain
