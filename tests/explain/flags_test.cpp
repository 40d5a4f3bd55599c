#include "bench/explain/build.hpp"
#include "bench/flags/architectures.hpp"
#include "bench/flags/differences.hpp"
#include "bench/toolchain/steps.hpp"
#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;

std::vector<explain::Flag> flags_in(const std::string& command) {
  return explain::parse_compile(split_words(command)).flags;
}

Words differing(const std::string& a, const std::string& b) {
  Words labels;
  for (const auto& found : explain::differences(flags_in(a), flags_in(b)))
    labels.push_back(found.label());
  return labels;
}

TEST(ExplainFlags, SpellingsOfOneThingDoNotDiffer) {
  for (const auto& [a, b] : {
           std::pair{"g++ -O0 -m64 -march=x86-64", "g++"},
           {"g++ -O3 -O2 -D NDEBUG -I dir", "g++ -O2 -DNDEBUG=1 -Idir -o x -MD -MF x.d"},
           {"g++ -DNDEBUG -UNDEBUG -ffast-math -fno-fast-math", "g++"},
           {"nvcc -G --optimize 2 -std c++17", "nvcc --device-debug -O2 --std=c++17"},
           {"nvcc -Xcompiler -fopenmp,-march=native -DA,B", "g++ -fopenmp -march=native -DA -DB"},
           {"nvcc --compiler-options '-O2 -isystem dir'", "nvcc -Xcompiler=-isystem,dir -O2"},
           {"nvcc -Xptxas -O3 -fmad true -dc", "nvcc -rdc=true"},
           {"cl /O2 /D NDEBUG -MD", "g++ -O2 -DNDEBUG"},
       }) {
    EXPECT_EQ(differing(a, b), Words{}) << a;
  }
}

TEST(ExplainFlags, TheWeightiestComeFirst) {
  EXPECT_THAT(differing("nvcc -lineinfo -DX=1 -G", "nvcc -DX=2 -DNDEBUG -O2"),
              ElementsAre("-G", "-O2", "-DNDEBUG", "-DX=1 vs -DX=2", "-lineinfo"));
}

TEST(ExplainFlags, TheHostFlagsAreThoseThatNvccReallyPasses) {
  if (!prepare_nvcc()) GTEST_SKIP() << "no nvcc";
  const Words sources{program("sum.cpp")};
  for (const std::string flags :
       {"-O3 -Xcompiler=-O0", "-Xcompiler=-O3 -O0", "-O2 -O0", "", "-O1 -Xcompiler -fopenmp,-O3",
        "--optimize 2 --use_fast_math", "'-Xcompiler=-fsanitize=address\\,undefined'"}) {
    const std::string given = "nvcc -x cu " + flags;
    const auto host_of = [](const Words& command) {
      return explain::parse_compile(steps_of(command).host_compile).flags;
    };
    const auto truth = host_of(split_words(given) + Words{"-c", sources[0]});
    const explain::Compile build = explain::plan_build(given, sources);
    EXPECT_TRUE(explain::differences(truth, host_of(compile_command(build, sources[0]))).empty())
        << given;
    for (const auto& difference : explain::differences(truth, build.flags)) {
      EXPECT_TRUE(difference.lean() == 0 || difference.label() == "--use_fast_math") << given;
    }
  }
}

TEST(ExplainFlags, ChoosesTheImageThatTheDriverWould) {
  const Words images =
      explain::images_of(flags_in("nvcc -gencode arch=compute_80,code=[sm_80,compute_80] "
                                  "-gencode=arch=compute_90a,code=sm_90a"));
  EXPECT_THAT(images, ElementsAre("compute_80", "sm_80", "sm_90a"));
  for (const auto& [card, image] :
       {std::pair{75, ""}, {86, "sm_80"}, {90, "sm_90a"}, {120, "compute_80"}}) {
    EXPECT_EQ(explain::best_image(images, card).image, image);
    EXPECT_EQ(explain::best_image(images, card).jit, card == 120);
  }
}

}  // namespace
}  // namespace assay::test
