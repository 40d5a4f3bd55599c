#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

#include "bench/doctor/checks.hpp"
#include "bench/doctor/probe.hpp"
#include "bench/measure/machine.hpp"
#include "bench/toolchain/compilers.hpp"
#include "datasets/base/read_file.hpp"
#include "datasets/base/resources.hpp"

namespace assay::doctor {
namespace {

void check_features(const std::vector<CellFile>& cells, Findings& findings) {
  const Words present = split_words(cpu_info("flags"));
  Words features{"sse4_2",           "avx2",    "fma", "avx512f", "avx512_vnni", "avx512_bf16",
                 "avx512_vpopcntdq", "amx_tile"};
  std::erase_if(features, [&](const auto& name) { return !std::ranges::contains(present, name); });
  findings.push_back({"processor", Level::ok,
                      fmt::format("{}: {}", cpu_info("model name"), fmt::join(features, " "))});
  const CellFile* best = nullptr;
  for (const CellFile& cell : cells) {
    const bool runs = cell.backend == "cpu" && !cell.missing_feature();
    if (runs && (best == nullptr || cell.rank > best->rank)) best = &cell;
  }
  if (best == nullptr) {
    findings.push_back({"CPU cells", Level::fault, "none is built that this processor can run",
                        "configure again with -DASSAY_HOST_ROWS= and build"});
  } else if (best->needs.empty() && std::ranges::contains(present, "avx2")) {
    findings.push_back(
        {"CPU cells", Level::warning,
         fmt::format("the best row built is {}, which leaves AVX2 unused", best->flags),
         "configure again with -DASSAY_HOST_ROWS= and build"});
  } else {
    findings.push_back({"CPU cells", Level::ok, "runs take the row " + best->flags});
  }
}

void check_quota(Findings& findings) {
  const int visible = static_cast<int>(std::thread::hardware_concurrency());
  const int usable = usable_threads();
  const std::string text = fmt::format("{} of {} processors, and {} of memory", usable, visible,
                                       format_bytes(static_cast<double>(memory_limit())));
  if (threads_within_quota(visible) < visible) {
    findings.push_back(
        {"quota", Level::warning,
         text + "; OpenMP does not see the CPU quota, and starts too many threads",
         fmt::format("bench follows it; give other programs OMP_NUM_THREADS={}", usable)});
  } else {
    findings.push_back({"quota", Level::ok, text});
  }
  if (read_file("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor").starts_with("powersave")) {
    findings.push_back({"clock", Level::warning, "the powersave governor makes short timings vary",
                        "sudo cpupower frequency-set --governor performance"});
  }
}

void check_word_size(const Words& compiler, Findings& findings) {
  const Words flags = split_words(variable("CXXFLAGS"));
  Words command = compiler;
  std::ranges::copy_if(flags, std::back_inserter(command), [](const std::string& flag) {
    return flag == "-m32" || flag == "-mx32" || flag == "-m64";
  });
  const Ending macros = probe(command + Words{"-dM", "-E", "-x", "c++", "/dev/null"});
  if (rest_of_line(macros.output, "__SIZEOF_POINTER__ ") != "4") {
    findings.push_back({"word size", Level::ok, "64 bits"});
    return;
  }
  findings.push_back({"word size", Level::fault,
                      fmt::format("`{}` makes 32-bit code, which cannot link with CUDA's lib64 "
                                  "runtime; nor is it a cure for slowness",
                                  join_words(command)),
                      "take -m32 out of CXX and CXXFLAGS, and use a 64-bit compiler"});
}

}  // namespace

void check_processor(const std::vector<CellFile>& cells, Findings& findings) {
  check_features(cells, findings);
  check_quota(findings);
}

std::string check_host_compiler(Findings& findings) {
  const char* topic = "host compiler";
  Words compiler = split_words(variable("CXX"));
  if (compiler.size() > 1 && compiler_dialect(compiler[1])) compiler.erase(compiler.begin());
  if (compiler.empty()) compiler = {"g++"};
  const auto path = find_program(compiler[0]);
  if (!path) {
    findings.push_back({topic, Level::fault, compiler[0] + " is not on PATH",
                        "install g++, or set CXX to the path of a compiler"});
    return {};
  }
  compiler[0] = *path;
  const std::string name =
      fmt::format("{} at {}", rest_of_line(probe({*path, "--version"}).output), *path);
  const Ending built = probe({*path, "-std=c++23", "-fopenmp", "probe.cpp"});
  if (built.fault.empty()) {
    findings.push_back({topic, Level::ok, name});
  } else {
    findings.push_back(
        {topic, Level::fault,
         fmt::format("{} cannot build C++23 with OpenMP: {}", name, complaint_of(built)),
         "set CXX to g++ 16 or later; for clang++, install its libomp"});
  }
  check_word_size(compiler, findings);
  return *path;
}

}  // namespace assay::doctor
