// Planted causes among harmless differences, and pairs with none. It takes minutes and wants a
// quiet machine, so it runs only with ASSAY_STUDY=1.
#include "bench/measure/machine.hpp"
#include "datasets/base/stopwatch.hpp"
#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

struct Planted {
  const char* name;
  const char* source;
  std::string a;
  std::string b;
  const char* cause = nullptr;
};

std::ostream& operator<<(std::ostream& out, const Planted& planted) { return out << planted.name; }

/// Four flags for each side, none of which the other has.
std::string with_harmless(const std::string& command, size_t side) {
  const bool nvcc = command.contains("nvcc");
  if (side == 0) {
    return command + (nvcc ? " -g -lineinfo -DBUILD_ID=7 -Xcompiler=-fno-ident"
                           : " -g -Wall -DBUILD_ID=7 -fno-ident");
  }
  return command + (nvcc ? " -std=c++20 -DAPP=miner -Xcompiler=-pipe,-fno-rtti"
                         : " -std=c++20 -DAPP=miner -pipe -fno-rtti");
}

/// Beside nvcc, g++ stands for nvcc's host compiler, so that its version is no second cause.
std::string on_one_host(const std::string& command, const std::string& other) {
  constexpr std::string_view host = "g++";
  if (!command.starts_with(host) || !other.contains("nvcc")) return command;
  return variable("NVCC_CCBIN") + command.substr(host.size());
}

std::vector<Planted> study_cases() {
  const std::string eigen = " -O2 -DNDEBUG -I/usr/include/eigen3";
  return {
      {"MissingO", "../../../examples/density.cpp", "g++", "nvcc -x cu -O2", "-O2"},
      {"Asserts", "search.cpp", "g++ -O2", "g++ -O2 -DNDEBUG", "-DNDEBUG"},
      {"OpenMp", "threads.cpp", "nvcc -x cu -O2", "nvcc -x cu -O2 -Xcompiler=-fopenmp", "-fopenmp"},
      {"March", "bits.cpp", "g++ -O2 -march=x86-64-v2", "g++ -O2", "-march=x86-64-v2"},
      {"FastMath", "sum.cpp", "g++ -O3", "g++ -O3 -ffast-math", "-ffast-math"},
      {"Eigen", "eigen.cpp", "nvcc -x cu" + eigen, "g++" + eigen, "-DEIGEN_NO_CUDA"},
      {"PowOverload", "power.cpp", "g++ -O2", "nvcc -x cu -O2", "-include math.h"},
      {"Header", "header.cpp", "g++ -O2", "nvcc -x cu -O2", "smooth"},
      {"Sanitizer", "largest.cpp", "g++ -O2 -fsanitize=undefined", "g++ -O2",
       "-fsanitize=undefined"},
      {"NoVectors", "largest.cpp", "g++ -O3", "g++ -O3 -fno-tree-vectorize", "-fno-tree-vectorize"},
      {"OwnMacro", "macros.cpp", "g++ -O2 -DSORTED", "g++ -O2 -DSORTED -DUNIQUE", "-DUNIQUE"},
      {"GpuDebug", "kernel.cu", "NVCC_APPEND_FLAGS=-G nvcc -O2", "nvcc -O2", "-G"},

      {"LevelSame", "sum.cpp", "g++ -O2", "g++ -O2"},
      {"LevelUnit", "sum.cpp", "g++ -O2", "nvcc -x cu -O2"},
      {"LevelNoAsserts", "sum.cpp", "g++ -O2", "g++ -O2 -DNDEBUG"},
      {"LevelNoPragmas", "power.cpp", "g++ -O2 -fopenmp", "g++ -O2"},
      {"LevelO2O3", "threads.cpp", "g++ -O2", "g++ -O3"},
      {"LevelNoFloats", "threads.cpp", "g++ -O2", "g++ -O2 -ffast-math"},
      {"LevelNoKernels", "header.cpp", "nvcc -x cu -O2 --use_fast_math", "nvcc -x cu -O2"},
      {"LevelOverruled", "macros.cpp", "nvcc -x cu -O3 -Xcompiler=-O0", "nvcc -x cu -O3"},
      {"LevelHalfAPair", "macros.cpp", "g++ -O2 -DSORTED", "g++ -O2"},
      {"LevelFramePointer", "power.cpp", "g++ -O2 -fno-omit-frame-pointer", "g++ -O2 -fPIC"},
  };
}

class ExplainStudy : public testing::TestWithParam<Planted> {};

TEST_P(ExplainStudy, NamesThePlantedCauseAndNothingElse) {
  const auto& [name, source, a, b, cause] = GetParam();
  if (variable("ASSAY_STUDY").empty()) GTEST_SKIP() << "set ASSAY_STUDY=1";
  if (fmt::format("{} {}", a, b).contains("nvcc") && !prepare_nvcc()) GTEST_SKIP() << "no nvcc";
  if (std::string_view(source).ends_with(".cu") && why_no_gpu()) GTEST_SKIP() << "no GPU";
  const Stopwatch watch;
  const Json found = explained({program(source), "--a", with_harmless(on_one_host(a, b), 0), "--b",
                                with_harmless(on_one_host(b, a), 1), "--run", "{exe} 100"});
  fmt::print("{}: {:.2f} s against {:.2f} s, answered in {:.0f} s\n", name,
             found["a"].value("seconds", 0.0), found["b"].value("seconds", 0.0), watch.seconds());
  EXPECT_EQ(blamed(found), cause == nullptr ? Words{} : Words{cause}) << found.dump(1);
}

INSTANTIATE_TEST_SUITE_P(, ExplainStudy, testing::ValuesIn(study_cases()),
                         testing::PrintToStringParamName());

TEST(ExplainStudyOfLogs, ReadsFiftyMegabytesOfCommands) {
  if (variable("ASSAY_STUDY").empty()) GTEST_SKIP() << "set ASSAY_STUDY=1";
  std::string includes;
  for (int i = 0; i < 12; ++i)
    includes += fmt::format(" -I/home/ada/miner/third_party/lib{}/include", i);
  std::string log;
  size_t sources = 0;
  for (; log.size() < 50'000'000; ++sources) {
    log += fmt::format(
        "[{0}/99999] /usr/bin/c++ -DPART={1}{2} -g -std=c++20 -fPIC -Wall -Wextra -DNDEBUG -MD -MT "
        "out/f{0}.o -MF out/f{0}.d -o out/f{0}.o -c /home/ada/miner/part{1}/f{0}.cpp\n",
        sources, sources / 50, includes);
  }
  const Scratch scratch;
  const std::string path = scratch.write("log", log);
  const Stopwatch watch;
  const Json found = explained({"--a", path});
  fmt::print("{} sources, read in {:.2f} s\n", sources, watch.seconds());
  EXPECT_EQ(found.at("a").at("sources"), sources);
  EXPECT_EQ(blamed(found), Words{"-O2"});
}

}  // namespace
}  // namespace assay::test
