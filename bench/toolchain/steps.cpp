#include "bench/toolchain/steps.hpp"

#include <algorithm>
#include <sstream>

#include "bench/toolchain/process.hpp"
#include "datasets/base/fail.hpp"

namespace assay {

Steps steps_of(const Words& command, const Words& environment) {
  if (!is_nvcc(command.front())) return {command, command, {}};
  Steps steps;
  std::istringstream lines(run_tool(command + Words{"--dryrun"}, environment).output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("#$ ")) continue;
    Words step = split_words(std::string_view(line).substr(3));
    const auto has = [&](std::string_view start) {
      return std::ranges::any_of(step, [&](const auto& word) { return word.starts_with(start); });
    };
    if (step.empty() || step.front().contains('=')) continue;
    if (step.front().ends_with("cicc") || step.front().ends_with("ptxas")) {
      steps.device.push_back(std::move(step));
    } else if (std::ranges::contains(step, "-E")) {
      if (!has("-D__CUDA_ARCH__=")) steps.host_preprocess = std::move(step);
    } else if (std::ranges::contains(step, "-c") && steps.host_compile.empty()) {
      steps.host_compile = std::move(step);
    }
  }
  if (steps.host_compile.empty()) {
    fail(Exit::failed, "nvcc compiles no host code for: {}", join_words(command));
  }
  // nvcc hands a .cpp file straight to the host compiler.
  if (steps.host_preprocess.empty()) steps.host_preprocess = steps.host_compile;
  return steps;
}

Macros macros_of(const Steps& steps, const Words& environment) {
  constexpr std::string_view define = "#define ";
  Words command = without_output(steps.host_preprocess) + Words{"-E", "-dM", "-w"};
  std::erase(command, "-c");
  Macros macros;
  std::istringstream lines(run_tool(command, environment).output);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(define)) continue;
    const size_t end = std::min(line.find_first_of(" (", define.size()), line.size());
    const size_t value = std::min(line.find_first_not_of(' ', end), line.size());
    macros[line.substr(define.size(), end - define.size())] = line.substr(value);
  }
  return macros;
}

Words without_output(Words command) {
  const auto flag = std::ranges::find(command, "-o");
  command.erase(flag, std::ranges::next(flag, 2, command.end()));
  return command;
}

}  // namespace assay
