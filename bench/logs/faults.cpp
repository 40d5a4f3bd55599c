#include "bench/logs/faults.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

#include "bench/flags/architectures.hpp"
#include "datasets/text/fields.hpp"

namespace assay::explain {
namespace {

/// By part (nvcc, headers, libraries), the paths that the commands take it from.
using Paths = std::map<std::string_view, std::set<std::string_view>>;

Paths paths_in(std::span<const Compile> commands) {
  Paths paths;
  for (const Compile& command : commands) {
    if (command.dialect == Dialect::nvcc) paths["nvcc"].insert(command.program);
    for (const Flag& flag : command.flags) {
      if (flag.is_input()) paths["libraries"].insert(flag.text);
      if (flag.rule->role != Role::path) continue;
      paths[flag.text.starts_with("-L") ? "libraries" : "headers"].insert(flag.value());
    }
  }
  return paths;
}

/// "12.4" for a path through cuda-12.4, cuda/12.4.1 or CUDA\v12.4; otherwise nothing.
std::string toolkit_version(std::string_view path) {
  const std::string lower = lowered(path);
  for (size_t at = 0; (at = lower.find("cuda", at)) != std::string::npos; ++at) {
    const size_t start = lower.find_first_not_of("-/\\v", at + 4);
    const size_t dot = lower.find_first_not_of("0123456789", start);
    if (dot == std::string::npos || dot == start || lower[dot] != '.') continue;
    return lower.substr(start, lower.find_first_not_of("0123456789", dot + 1) - start);
  }
  return {};
}

void find_mixed_toolkits(const Paths& paths, std::vector<Cause>& causes) {
  using Source = std::pair<std::string_view, std::string_view>;  // A part, and its path.
  std::map<std::string, std::map<std::string_view, std::string_view>> parts;
  for (const auto& [part, list] : paths) {
    for (const std::string_view path : list) {
      if (auto version = toolkit_version(path); !version.empty())
        parts[version].emplace(part, path);
    }
  }
  const auto usual = std::ranges::max_element(parts, {}, [](const auto& entry) {
    return std::pair(entry.second.size(), entry.second.contains("nvcc"));
  });
  for (auto other = parts.begin(); other != parts.end(); ++other) {
    if (other == usual) continue;
    const Source sound = *usual->second.rbegin();
    for (const Source odd : other->second) {
      causes.push_back(
          {.symbol = std::string(odd.second),
           .text = fmt::format("the build takes {} from CUDA {} ({}), but {} from CUDA {} ({})",
                               odd.first, other->first, odd.second, sound.first, usual->first,
                               sound.second),
           .fix = fmt::format("take {} from CUDA {} too", odd.first, usual->first),
           .cmake = "configure a fresh folder with CMAKE_CUDA_COMPILER and "
                    "CUDAToolkit_ROOT in one toolkit"});
    }
  }
}

bool asks_for_32_bits(const Compile& command) {
  return std::ranges::any_of(command.flags, [](const Flag& flag) {
    return flag.text == "-m32" || flag.text == "--machine=32";
  });
}

}  // namespace

std::vector<Cause> clashes_in(std::span<const Compile> commands) {
  std::vector<Cause> causes;
  Paths paths = paths_in(commands);
  const auto& libraries = paths["libraries"];
  const auto wide = std::ranges::find_if(libraries, [](std::string_view path) {
    return std::ranges::any_of(std::array{"lib64", "x86_64", "\\x64", "/x64"},
                               [&](auto part) { return path.contains(part); });
  });
  if (wide != libraries.end() && std::ranges::any_of(commands, asks_for_32_bits)) {
    causes.push_back({.flag = "-m32",
                      .text = fmt::format("-m32 makes 32-bit code, which cannot link with the "
                                          "64-bit libraries in {}; nor is -m32 a cure for slowness",
                                          *wide),
                      .fix = "remove -m32, and build everything for 64 bits"});
  }
  find_mixed_toolkits(paths, causes);
  return causes;
}

std::optional<Cause> spare_architectures(std::span<const Compile> commands, int card) {
  std::set<int> targets;
  for (const Compile& command : commands) {
    std::set<int> own;
    for (const std::string& image : images_of(command.flags)) own.insert(capability_of(image));
    if (own.size() > targets.size()) targets = own;
  }
  if (targets.size() < 2) return std::nullopt;
  const int keep = card > 0 ? card : *targets.rbegin();
  return Cause{
      .flag = "-gencode",
      .text = fmt::format("kernels are compiled {} times over, for the architectures {}; that "
                          "costs compile time and size, but no run time",
                          targets.size(), fmt::join(targets, ", ")),
      .fix = fmt::format(
          "while developing, keep only {}: -gencode=arch=compute_{},code=sm_{}",
          card > 0 ? "this machine's" : "your card's, which `bench doctor` names; for the newest",
          keep, keep),
      .cmake = "-DCMAKE_CUDA_ARCHITECTURES=native",
      .bazel = fmt::format("with rules_cuda, --@rules_cuda//cuda:archs=compute_{0}:sm_{0}", keep)};
}

}  // namespace assay::explain
