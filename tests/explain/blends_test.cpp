// What an experiment builds and compares. Nothing here is timed.
#include "bench/explain/blends.hpp"

#include "bench/explain/build.hpp"
#include "bench/explain/code.hpp"
#include "tests/explain/explain.hpp"

namespace assay::test {
namespace {

explain::Compile parsed(const std::string& command) {
  return explain::parse_compile(split_words(command));
}

/// A's flags with each difference from B moved alone.
Words single_blends(const std::string& a, const std::string& b) {
  const auto factors = explain::factors_between(parsed(a), parsed(b), 0);
  Words blends;
  for (size_t index = 0; index < factors.size(); ++index) {
    blends.push_back(texts_of(blend_of(parsed(a), parsed(b), factors, {index}).flags));
  }
  return blends;
}

TEST(ExplainBlends, EditTheSlowSidesFlagsInPlace) {
  EXPECT_EQ(single_blends("g++ -Islow -Ifast -O2 -Wall", "g++ -Ifast -Islow -O2"),
            (Words{"-Ifast -Islow -O2 -Wall", "-Islow -Ifast -O2"}));
  EXPECT_EQ(single_blends("g++ -Ofast -fno-fast-math -g", "g++ -Ofast"),
            (Words{"-Ofast -g", "-Ofast -fno-fast-math"}));
}

TEST(ExplainBlends, TheOrderIsTheLastFactor) {
  EXPECT_EQ(single_blends("g++ -ffast-math -fno-associative-math -g",
                          "g++ -fno-associative-math -ffast-math"),
            (Words{"-ffast-math -fno-associative-math", "-fno-associative-math -ffast-math -g"}));
}

TEST(ExplainBlends, AFolderIsReplacedAndNotAppended) {
  const auto found =
      differences(parsed("g++ -Ia -Islow -Iz").flags, parsed("g++ -Ia -Ifast -Iz").flags);
  ASSERT_EQ(found.size(), 1);
  EXPECT_EQ(blame(found[0], 0, Dialect::gnu).fix, "replace -Islow with -Ifast");
}

TEST(ExplainBuilds, DropsOnlyTheLinkersOutputs) {
  for (const auto& [command, rest] : {
           std::pair{"g++ -Wl,--dependency-file=/link.d -lm", "-lm"},
           {"g++ -Xlinker -Map -Xlinker /app.map -Xlinker -s", "-Xlinker -s"},
           {"g++ -Wl,-Map,a.map,--gc-sections -Wl,-o -Wl,app", "-Wl,--gc-sections"},
           {"nvcc -Xlinker --Map=a.map,-rpath,my-Maps", "-Xlinker -rpath,my-Maps"},
       }) {
    EXPECT_EQ(texts_of(parsed(command).flags), rest);
  }
}

TEST(ExplainBuilds, LinksInTheGivenOrderFromAnyFolder) {
  const std::string file = program("work.hpp");
  const std::string near = std::filesystem::relative(file);
  const Words link = link_command(
      explain::plan_build(
          fmt::format("g++ -Wl,--whole-archive {0} -Wl,-z,now,--version-script={0}", near),
          {program("sum.cpp")}),
      {"0.o"});
  EXPECT_THAT(link, testing::ElementsAre(testing::_, "0.o", "-Wl,--whole-archive",
                                         testing::EndsWith("/work.hpp"),
                                         testing::StartsWith("-Wl,-z,now,--version-script=/")));
}

TEST(ExplainBuilds, KnowsNvccByOneRule) {
  EXPECT_TRUE(is_nvcc("/opt/bin/nvcc-13"));
  EXPECT_FALSE(is_nvcc("/opt/nvcc/g++"));
}

TEST(ExplainBuilds, ObjectsWithoutMachineCodeAreNotTheSame) {
  const Scratch scratch;
  explain::Workshop workshop({});
  const Words sources{scratch.write("x.cpp", "int main() {}")};
  explain::Program& built = workshop.build(explain::plan_build("g++ -flto", sources), "A");
  EXPECT_FALSE(have_same_code(built, built));
  built.objects = {scratch.write("bitcode.o", "BC")};
  EXPECT_FALSE(have_same_code(built, built));
}

TEST(ExplainBuilds, NamesATestOfTheCompilerThatChangesNoFunction) {
  const Scratch scratch;
  explain::Workshop workshop({});
  const Words sources{scratch.write("x.cpp", "#ifdef __CUDACC__\nint n;\n#endif\nint main() {}")};
  const auto leads =
      leads_in_code(workshop.build(explain::plan_build("g++", sources), "A"),
                    workshop.build(explain::plan_build("g++ -D__CUDACC__", sources), "B"));
  ASSERT_EQ(leads.size(), 1);
  EXPECT_THAT(leads[0].cause.text, HasSubstr("x.cpp:1"));
}

TEST(ExplainOutputs, ComparesTheSteadyWords) {
  const auto printing = [](const Words& runs) {
    explain::Output output;
    for (const std::string& text : runs) output.see(text);
    return output;
  };
  const explain::Output one = printing({"answer=1 in 50 ns\n", "answer=1 in 51 ns\n"});
  EXPECT_EQ(one.match(printing({"answer=1 in 7 ns\n"})).equal, true);
  EXPECT_EQ(one.match(printing({"answer=2 in 7 ns\n", "answer=2 in 8 ns\n"})).equal, false);
  EXPECT_EQ(printing({"50\n", "51\n"}).match(printing({"7\n"})).equal, std::nullopt);
  EXPECT_EQ(printing({""}).match(printing({""})).equal, std::nullopt);
}

}  // namespace
}  // namespace assay::test
