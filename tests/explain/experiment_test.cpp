// Real compilers and real runs. Every gap here is several times over.
#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

Words asking(const std::string& name, const std::string& a, const std::string& b, int work = 1) {
  return {program(name), "--a", a, "--b", b, "--run", fmt::format("{{exe}} {}", work)};
}

class ExplainNvcc : public testing::Test {
 protected:
  void SetUp() override {
    if (!prepare_nvcc()) GTEST_SKIP() << "no nvcc";
  }
};

TEST_F(ExplainNvcc, BlamesTheMissingOAndNotNvcc) {
  const Json found = explained(asking("largest.cpp", "g++ largest.cpp", "nvcc -O2 largest.cu"));
  EXPECT_EQ(blamed(found).at(0), "-O2");
  EXPECT_GT(found.at("ratio"), 2);
  EXPECT_GT(found.at("ratio"), found.at("interval")[0]);
  EXPECT_EQ(found.at("outputs_equal"), true);
  EXPECT_THAT(found.at("b").at("host").get<std::string>(), HasSubstr(" -O2 "));
  EXPECT_THAT(found.at("b").at("device").dump(), HasSubstr("ptxas"));
}

TEST_F(ExplainNvcc, NamesTheHeaderThatTestsForNvcc) {
  const Json found = explained(asking("header.cpp", "nvcc -x cu -O2", "g++ -O2", 2));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("__CUDACC__"));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("tuning.hpp:3"));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("smooth"));
  const bool two_hosts = about_cause(found, 0).contains("may matter too");
  EXPECT_EQ(about_cause(found, 0, "symbol"), two_hosts ? "__CUDACC__" : "smooth");
}

TEST_F(ExplainNvcc, NamesEigenAndProvesItsCure) {
  const std::string flags = " -O2 -DNDEBUG -I/usr/include/eigen3";
  const Json found = explained(asking("eigen.cpp", "g++" + flags, "nvcc -x cu" + flags, 4));
  EXPECT_LT(found.at("ratio"), 1);
  EXPECT_THAT(blamed(found), ElementsAre("-DEIGEN_NO_CUDA"));
  EXPECT_THAT(about_cause(found, 0), HasSubstr("Eigen/"));
}

TEST_F(ExplainNvcc, NamesAnOverload) {
  const Json found = explained(asking("power.cpp", "g++ -O2", "nvcc -x cu -O2", 5));
  EXPECT_EQ(about_cause(found, 0, "symbol"), "pow");
  EXPECT_THAT(about_cause(found, 0), HasSubstr("sum_of_powers calls pow in A"));
}

TEST_F(ExplainNvcc, NamesAJitAndRefusesCodeForAnotherCard) {
  const Scratch scratch;
  const std::string source = scratch.write("k.cu", R"(#include <unistd.h>
    #ifdef __CUDACC__
    __global__ void kernel() {}
    #endif
    int main() { usleep(40000); })");
  const std::string driver = with_driver(scratch, 13000, 90);
  const auto against_host = [&](const char* command) {
    return bench({"explain", source, "--a", command, "--b", "g++"}, driver);
  };
  EXPECT_THAT(against_host("nvcc -arch=compute_75").out,
              HasSubstr("(JIT) in the first run, which is not timed"));
  const Outcome refused = against_host("nvcc -arch=compute_80 -code=sm_80");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err,
              HasSubstr("A has code for sm_80, and none that this sm_90 card can run"));
}

TEST_F(ExplainNvcc, SaysWhatIsNotOnPath) {
  const Words question = Words{"explain"} + asking("sum.cpp", "nvcc -x cu", "g++");
  const Outcome no_nvcc = bench(question, "PATH=/nowhere");
  EXPECT_EQ(no_nvcc.status, 3);
  EXPECT_THAT(no_nvcc.err, HasSubstr("nvcc is not on PATH; add"));
  EXPECT_THAT(
      bench(Words{"explain"} + asking("sum.cpp", "nvcc -x cu -ccbin absent-g++", "g++")).err,
      HasSubstr("Cause: nvcc cannot run its host compiler"));
}

TEST(ExplainRuns, FindsTwoFlagsThatMatterOnlyTogether) {
  const Scratch scratch;
  const std::string file = scratch.write("flags", "-DUNIQUE -DOTHER");
  const std::string source = scratch.write("x.cpp", R"(#include <unistd.h>
    int main() {
    #if !defined(SORTED) || !defined(UNIQUE)
      usleep(50000);
    #endif
      usleep(15000);
    })");
  const Json found = explained({source, "--a", "g++ -Wall", "--b", "g++ -DSORTED @" + file});
  EXPECT_THAT(blamed(found), testing::UnorderedElementsAreArray({"-DSORTED", "-DUNIQUE"}));
  EXPECT_THAT(found.at("notes").dump(), HasSubstr("only together"));
}

/// It sleeps, so that its times hold on a busy machine.
constexpr const char* sleeper = R"(#include <stdio.h>
  #include <stdlib.h>
  #include <unistd.h>
  #include <shown.h>
  int main() {
    usleep(getenv("SLOW") ? 100000 : 20000);
    printf("process %d\n%d %c\n", getpid(), SHOWN, getchar());
  })";

TEST(ExplainRuns, FindsAVariableAndComparesOnlySteadyOutput) {
  const Scratch scratch;
  std::ignore = scratch.write("shown.h", "");
  const Json found = explained({scratch.write("x.cpp", sleeper), "--a", "g++ -I. -DSHOWN=1", "--b",
                                "SLOW=1 g++ -I . -DSHOWN=2", "--stdin", scratch.write("in", "z")},
                               fmt::format("cd {};", scratch.folder().string()));
  EXPECT_THAT(blamed(found), ElementsAre("SLOW=1"));
  EXPECT_EQ(found.at("outputs_equal"), false);
  EXPECT_THAT(found.at("notes").dump(),
              HasSubstr(R"(line 2 is \"1 z\" from A and \"2 z\" from B)"));
}

TEST(ExplainRuns, FindsNoDifferenceAndLeavesTheUsersFolderAlone) {
  const Scratch scratch;
  const Words precious{"app", "deps", "map", "shown.h"};
  for (const std::string& name : precious) std::ignore = scratch.write(name, "// mine");
  const std::string source = scratch.write("x.cpp", sleeper);
  const std::string outputs =
      fmt::format(" -o {0}/app -MD -MF {0}/deps -Wl,-O1,-Map={0}/map -save-temps=cwd",
                  scratch.folder().string());
  const Json found =
      explained({source, "--a", "g++ -I. -DSHOWN=1 -g" + outputs, "--b", "g++ -I. -DSHOWN=1 -Wall"},
                fmt::format("cd {0}; TMPDIR={0}", scratch.folder().string()));
  EXPECT_EQ(found.at("verdict"), "no difference");
  EXPECT_EQ(found.at("outputs_equal"), true);
  EXPECT_THAT(found.at("no_effect").get<Words>(), Contains("-Wall"));
  EXPECT_EQ(scratch.names(), precious + Words{"x.cpp"});
  for (const std::string& name : precious) EXPECT_EQ(read_file(scratch.path(name)), "// mine");
}

TEST(ExplainRuns, SaysWhyAProgramDidNotRun) {
  const Scratch scratch;
  for (const auto& [body, message] : {
           std::pair{"return absent;", "A does not build"},
           {"write(2, \"no data\", 7); return 3;",
            "A's program failed: it exited with status 3\nno data"},
           {"__builtin_trap();", "it died"},
           {"close(1); fork(); sleep(100);", "did not end within 1 s"},
       }) {
    const std::string source =
        scratch.write("x.cpp", fmt::format("#include <unistd.h>\nint main() {{ {} }}", body));
    const Outcome outcome =
        bench({"explain", source, "--a", "g++", "--b", "g++", "--timeout", "1"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(ExplainRuns, KeepsItsFindingsOffTheFilesThatCommandsName) {
  const Scratch scratch;
  const std::string data = scratch.write("data", "-O2");
  for (const auto& [b, run] : {std::pair<std::string, std::string>{"g++", "{exe} " + data},
                               {"g++", "{exe} --in=" + data},
                               {"g++ @" + data, "{exe}"}}) {
    EXPECT_THAT(
        bench({"explain", program("sum.cpp"), "--a", "g++", "--b", b, "--run", run, "--json", data})
            .err,
        HasSubstr("would replace an input"));
  }
}

TEST(ExplainRuns, RefusesBadUsage) {
  const std::string source = program("sum.cpp");
  for (const auto& [arguments, message] : {
           std::pair{Words{source, "--a", "g++"}, "two commands"},
           {{source, "--a", "g++ && true", "--b", "g++"}, "not run by a shell"},
           {{source, "--a", "", "--b", "g++"}, "names no compiler"},
           {{source, "--a", "g++", "--b", "g++", "--run", "{exe} < in"}, "--stdin"},
           {{source, "--a", "g++", "--b", "g++", "--run", "./a.out"}, "{exe}"},
           {{source, "--a", "g++", "--b", "g++ -fprofile-use=p"},
            "-fprofile-use=p cannot be timed"},
           {{"absent.cpp", "--a", "g++", "--b", "g++"}, "no file absent.cpp"},
       }) {
    const Outcome outcome = bench(Words{"explain"} + arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace assay::test
