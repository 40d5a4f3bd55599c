#include "bench/toolchain/compilers.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <string>

namespace assay {

std::string_view file_name(std::string_view path) {
  const auto last = std::find_if(path.rbegin(), path.rend(),
                                 [](char c) { return c == '/' || c == '\\' || c == '>'; });
  return path.substr(static_cast<size_t>(path.rend() - last));
}

std::optional<Dialect> compiler_dialect(std::string_view program) {
  constexpr std::array<std::string_view, 19> gnu_like{
      "cc",     "c++",   "gcc",        "g++",     "clang", "clang++", "icc",
      "icpc",   "icx",   "icpx",       "nvc",     "nvc++", "mpicc",   "mpicxx",
      "mpic++", "hipcc", "wrapper.sh", "mpiicpx", "em++"};
  std::string lower(file_name(program));
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  std::string_view name = lower;
  if (name.ends_with(".exe")) name.remove_suffix(4);
  name = name.substr(0, name.find_last_not_of("0123456789.-") + 1);  // A version.
  name = name.substr(name.find_last_of("-_") + 1);                   // A target.
  if (name == "nvcc") return Dialect::nvcc;
  if (name == "cl") return Dialect::msvc;
  if (std::ranges::contains(gnu_like, name)) return Dialect::gnu;
  return std::nullopt;
}

}  // namespace assay
