#include <fmt/format.h>

#include <algorithm>

#include "bench/doctor/checks.hpp"
#include "bench/flags/compile.hpp"
#include "bench/toolchain/process.hpp"

namespace assay::doctor {
namespace {

struct Variable {
  const char* name;
  const char* effect;
  std::string_view harmless{};  ///< A value that changes nothing.
};

constexpr Variable timing_variables[] = {
    {"CUDA_LAUNCH_BLOCKING", "makes the host wait for every kernel", "0"},
    {"CUDA_FORCE_PTX_JIT", "ignores machine code, and compiles PTX at start-up", "0"},
    {"CUDA_CACHE_DISABLE", "makes the driver compile PTX again in every run", "0"},
    {"CUDA_DISABLE_PTX_JIT", "stops programs that have only PTX for the card", "0"},
    {"CUDA_MODULE_LOADING", "changes when kernels load, and so start-up", "LAZY"},
    {"CUDA_DEVICE_MAX_CONNECTIONS", "limits how many streams overlap"},
    {"CUDA_INJECTION64_PATH", "loads a profiler into every CUDA program"},
    {"NVIDIA_TF32_OVERRIDE", "changes the precision and speed of cuBLAS"},
    {"OMP_NUM_THREADS", "sets the threads of OpenMP programs, though not of bench"},
    {"OMP_THREAD_LIMIT", "caps the threads of OpenMP programs"},
    {"OMP_DYNAMIC", "lets OpenMP use fewer threads than are asked for", "false"},
    {"OMP_PROC_BIND", "pins OpenMP's threads", "false"},
    {"OMP_PLACES", "pins OpenMP's threads"},
    {"GOMP_CPU_AFFINITY", "pins OpenMP's threads"},
    {"KMP_AFFINITY", "pins OpenMP's threads"},
    {"OMP_WAIT_POLICY", "changes how OpenMP's threads wait"},
    {"GOMP_SPINCOUNT", "changes how OpenMP's threads wait"},
    {"OPENBLAS_NUM_THREADS", "sets the threads of OpenBLAS"},
    {"OPENBLAS_CORETYPE", "makes OpenBLAS use another processor's kernels"},
    {"MKL_NUM_THREADS", "sets the threads of MKL"},
    {"LD_PRELOAD", "loads a library into every program"},
    {"GLIBC_TUNABLES", "changes the C library's allocator and routines"},
    {"MALLOC_CHECK_", "makes every allocation slower", "0"},
    {"MALLOC_PERTURB_", "makes every allocation slower", "0"},
    {"ASSAY_CELLS", "makes bench run the cells of another folder"},
};

Finding judge_flags(const std::string& name, const std::string& value) {
  const bool for_nvcc = name.starts_with("NVCC") || name.starts_with("CUDA");
  const auto compile =
      explain::parse_compile(Words{for_nvcc ? "nvcc" : "g++"} + split_words(value));
  for (const explain::Flag& flag : compile.flags) {
    if (flag.rule->effect.gain >= 0) continue;
    return {"environment", Level::warning,
            fmt::format("{} gives a build {}, so {}", name, flag.text, flag.rule->why),
            fmt::format("take {} out of {}", flag.text, name)};
  }
  return {"environment", Level::warning,
          fmt::format("{}={} adds to the flags of {}", name, value,
                      name.starts_with("NVCC") ? "every nvcc command, unseen"
                                               : "make and of new CMake builds"),
          "unset " + name};
}

}  // namespace

void check_environment(Findings& findings) {
  const size_t before = findings.size();
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CUDAFLAGS", "CXXFLAGS",
                           "CPPFLAGS", "LDFLAGS"}) {
    if (const std::string value = variable(name); !value.empty())
      findings.push_back(judge_flags(name, value));
  }
  if (variable("CMAKE_BUILD_TYPE") == "Debug") {
    findings.push_back({"environment", Level::warning,
                        "CMAKE_BUILD_TYPE=Debug leaves new CMake builds unoptimised",
                        "unset CMAKE_BUILD_TYPE"});
  }
  if (const char* cards = std::getenv("CUDA_VISIBLE_DEVICES")) {
    findings.push_back({"environment", Level::note,
                        fmt::format("CUDA_VISIBLE_DEVICES={} hides any other GPU", cards),
                        "unset CUDA_VISIBLE_DEVICES to see them all"});
  }
  for (const auto& [name, effect, harmless] : timing_variables) {
    const std::string value = variable(name);
    if (value.empty() || value == harmless) continue;
    findings.push_back({"environment", Level::warning, fmt::format("{}={} {}", name, value, effect),
                        fmt::format("unset {}", name)});
  }
  if (findings.size() == before) {
    findings.push_back({"environment", Level::ok, "no variable changes builds or timings"});
  }
}

}  // namespace assay::doctor
