// `bench compare` on build folders, each of one k-means cell.
#include "bench/measure/machine.hpp"
#include "bench/report/result_file.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

class GateOnBuilds : public testing::Test {
 protected:
  /// Adds the cell `stem` of this build to the folder `name`, with `changes` to its manifest.
  void add_cell(const std::string& name, const std::string& stem,
                const Json& changes = Json::object()) const {
    const std::string from = build_folder() / stem;
    Json manifest = Json::parse(read_file(from + ".json"));
    manifest.update({{"rank", 1}, {"impl", "tuned"}});
    manifest.merge_patch(changes);
    const std::string to = name + "/lib/assay/cells/" + manifest["backend"].get<std::string>();
    std::filesystem::create_directories(scratch.path(name + "/lib/assay/cells"));
    std::filesystem::copy(from + ".so", scratch.path(to + ".so"));
    (void)scratch.write(to + ".json", to_text(manifest));
  }

  [[nodiscard]] Outcome compare(const std::string& before, const std::string& after,
                                const Words& more = {}, const std::string& prefix = "") const {
    return bench(Words{"compare", scratch.path(before), scratch.path(after), "--algo", "kmeans",
                       "--n", "2k", "--iterations", "2", "--dtype", "f64", "--threads", "1"} +
                     more,
                 prefix);
  }

  static constexpr const char* sound = "faulty-cells/kmeans.cpu.tuned.cpp.O3";
  Scratch scratch;
};

TEST_F(GateOnBuilds, ConfirmsALossInASecondPassAndShowsTheCompileLine) {
  add_cell("old", "small-matrix/kmeans.cpu.plain.cpp.O3", {{"impl", "plain"}});
  add_cell("new", "small-matrix/kmeans.cpu.plain.cpp.default", {{"impl", "plain"}});
  const Outcome outcome =
      compare("old", "new", {"--impl", "plain", "--markdown", scratch.path("pr.md")});
  EXPECT_EQ(outcome.status, 5) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("in both passes"));
  EXPECT_THAT(read_file(scratch.path("pr.md")), HasSubstr("The compile line lost -O3"));
}

TEST_F(GateOnBuilds, GivesBothSidesTheRepeatsOfTheSlower) {
  add_cell("old", sound);
  const Outcome outcome = compare(
      "old", "old", {"--k", "2", "--min-effect", "900%", "--rounds", "5"},
      join_words({"env", "ASSAY_FAULT=chatter", "ASSAY_SLOW_ONCE=" + scratch.write("a", "")}));
  // A process runs once to be verified, and then its repeats.
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("run 2"), testing::Not(HasSubstr("run 3"))));
}

TEST_F(GateOnBuilds, FailsOnAWrongAnswer) {
  add_cell("old", sound);
  const Outcome outcome = compare("old", "old", {}, "ASSAY_FAULT=one_label");
  EXPECT_EQ(outcome.status, 1) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("Failed: 1 failed"));
}

TEST_F(GateOnBuilds, NeverPassesACellThatIsMissingOrCannotRun) {
  if (!why_no_gpu()) GTEST_SKIP() << "it needs a machine with no GPU";
  for (const char* name : {"old", "same", "changed", "lacking", "broken"}) add_cell(name, sound);
  add_cell("old", sound, {{"backend", "gpu"}});
  add_cell("same", sound, {{"backend", "gpu"}});
  add_cell("changed", sound, {{"backend", "gpu"}, {"build", {{"code_hash", "other"}}}});
  (void)scratch.write("broken/lib/assay/cells/cpu.so", "");
  const Words lenient{"--min-effect", "900%", "--rounds", "5"};
  EXPECT_EQ(compare("old", "same", lenient).status, 0);
  EXPECT_EQ(compare("old", "changed", lenient + Words{"--backend", "cpu"}).status, 0);
  for (const auto& [after, more, cause] :
       {std::tuple{"changed", Words{}, "its code changed, and there is no GPU"},
        {"lacking", {}, "the new build lacks it"},
        {"same", {"--backend", "gpu"}, "no NVIDIA driver"},
        {"broken", {"--backend", "cpu"}, "cannot load the cell"}}) {
    const Outcome outcome = compare("old", after, lenient + more);
    EXPECT_EQ(outcome.status, 6) << cause;
    EXPECT_THAT(outcome.out, HasSubstr(cause));
  }
}

TEST_F(GateOnBuilds, RefusesAFolderThatIsNoBuild) {
  add_cell("old", sound);
  EXPECT_THAT(compare("old", "").err, HasSubstr("is not a build folder"));
  EXPECT_THAT(compare("old", "absent").err, HasSubstr("does not exist"));
}

}  // namespace
}  // namespace assay::test
