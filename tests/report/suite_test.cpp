#include <fmt/format.h>

#include "tests/support/support.hpp"

namespace assay::test {
namespace {

constexpr const char* two_workloads = R"({"processes": 2, "workloads": [
  {"name": "mine", "algo": "kmeans", "input": "points.csv", "k": 2},
  {"name": "sums", "algo": "vector", "op": "sum,dot", "n": 1e3}]})";

class Suites : public testing::Test {
 protected:
  [[nodiscard]] Outcome run(const Words& more = {}, const std::string& prefix = "") const {
    return bench(
        Words{"suite", suite, "--backend", "cpu", "--threads", "1", "--json", result} + more,
        prefix);
  }
  [[nodiscard]] static Json stored(const std::string& path) { return Json::parse(read_file(path)); }

  Scratch scratch;
  std::string points = scratch.write("points.csv", "0\n1\n8\n9\n");
  std::string suite = scratch.write("suite.json", two_workloads);
  std::string result = scratch.path("result.json");
};

TEST_F(Suites, RunTheWorkloadsOfAFileWithAProcessForEachSample) {
  const Outcome outcome = run();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const Json file = stored(result);
  EXPECT_EQ(file["suite"]["finished"], true);
  Words names;
  for (const Json& row : file["results"]) {
    names.push_back(row["name"]);
    EXPECT_EQ(row["seconds"]["compute"]["samples"].size(), 2U);
    EXPECT_THAT(outcome.out, HasSubstr(names.back()));
  }
  EXPECT_EQ(names, (Words{"mine", "sums dot", "sums sum"}));
}

TEST_F(Suites, KeepFinishedRowsThroughAKillAndResumeFromThem) {
  suite = scratch.write("suite.json", R"({"processes": 1, "workloads": [
    {"algo": "vector", "n": 100}, {"algo": "kmeans", "input": "points.csv", "k": 2}]})");
  std::filesystem::create_directory(scratch.path("cells"));
  for (std::filesystem::path module :
       {build_folder() / "faulty-cells/kmeans.cpu.tuned.cpp.O3.so",
        best_cell(find_cells(), "vector", "cpu", "tuned").value_or(CellFile{}).module}) {
    for (const char* end : {".so", ".json"})
      std::filesystem::copy(module.replace_extension(end), scratch.path("cells"));
  }
  const std::string cells = "ASSAY_CELLS=" + join_words({scratch.path("cells")});
  const std::string spare = result + ".unfinished";
  (void)scratch.write("result.json", "earlier");
  // The second workload hangs, and the run is killed once the first is saved.
  const std::string killer = fmt::format(
      R"(ASSAY_FAULT=hang {} sh -c '"$@" & while [ ! -e "$0" ] && kill -0 $!; do sleep 0.05; done; kill -9 $!' {})",
      cells, join_words({spare}));
  (void)run({}, killer);
  EXPECT_EQ(read_file(result), "earlier");
  const Json kept = stored(spare);
  ASSERT_EQ(kept["results"].size(), 1U);
  EXPECT_THAT(bench({"report", spare}).out, HasSubstr("unfinished suite"));
  EXPECT_THAT(run({}, cells).err, HasSubstr("go on from them with --resume"));
  EXPECT_THAT(run({"--resume", "--seed", "2"}, cells).err, HasSubstr("cannot resume"));

  EXPECT_EQ(run({"--resume"}, cells).status, 0);
  EXPECT_EQ(stored(result)["results"][0], kept["results"][0]);
  EXPECT_EQ(stored(result)["results"].size(), 2U);
  EXPECT_FALSE(std::filesystem::exists(spare));
}

TEST_F(Suites, GoOnPastAWorkloadThatCannotRun) {
  (void)scratch.write("points.csv", "1\n");
  const Outcome outcome = run();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.out, HasSubstr("skipped workload 1 of 2"));
  EXPECT_EQ(stored(result)["suite"]["finished"], false);
  (void)scratch.write("points.csv", "1\n2\n");
  const Outcome resumed = run({"--resume"});
  EXPECT_EQ(resumed.status, 0);
  EXPECT_THAT(resumed.out, testing::Not(HasSubstr("skipped workload")));
  EXPECT_EQ(stored(result)["results"].size(), 3U);
}

TEST_F(Suites, RefuseABadFileBeforeAnyWork) {
  for (const auto& [content, cause] :
       {std::pair{"{", "is not JSON"},
        {"[]", "needs a list of `workloads`"},
        {R"({"workloads": [{"algo": "vector"}], "proceses": 2})", "`proceses` is not one of"},
        {R"({"workloads": [{"algo": "vector"}, {"algo": "vector", "k": 3}]})",
         "workload 2: --k is not an option"},
        {R"({"workloads": [{"algo": "kmeans", "output": "x"}]})", "--output is not for a suite"},
        {R"({"workloads": [{"algo": "kmeans", "input": "absent.csv"}]})",
         "absent.csv, is not a file"}}) {
    (void)scratch.write("suite.json", content);
    const Outcome outcome = run();
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_FALSE(std::filesystem::exists(result));
  EXPECT_THAT(bench({"suite", "smoek"}).err, HasSubstr("smoke, standard"));
}

TEST_F(Suites, NeverReplaceTheirOwnFileOrAnInput) {
  for (const std::string& input : {suite, points})
    EXPECT_EQ(bench({"suite", suite, "--json", input}).status, 2);
  EXPECT_EQ(read_file(suite), two_workloads);
}

}  // namespace
}  // namespace assay::test
