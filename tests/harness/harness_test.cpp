#include "bench/report/terminal.hpp"
#include "datasets/base/error.hpp"
#include "datasets/base/resources.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

int threads_under(const std::string& cgroups, const std::map<std::string, std::string>& files) {
  const Scratch root;
  const auto put = [&](const std::string& name, const std::string& content) {
    std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
    (void)root.write(name, content);
  };
  put("proc/self/cgroup", cgroups);
  for (const auto& [name, content] : files) put("sys/fs/cgroup/" + name, content);
  return threads_within_quota(64, root.path(""));
}

TEST(Threads, FollowTheCgroupQuota) {
  EXPECT_EQ(threads_under("0::/\n", {{"cpu.max", "150000 100000"}}), 1);
  EXPECT_EQ(threads_under("0::/\n", {{"cpu.max", "max 100000"}}), 64);
  EXPECT_EQ(threads_under("0::/a/b\n", {{"a/cpu.max", "400000 100000"}, {"a/b/cpu.max", "max 1"}}),
            4);
  EXPECT_EQ(threads_under("1:cpu,cpuacct:/\n", {{"cpu,cpuacct/cpu.cfs_quota_us", "300000"},
                                                {"cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
            3);
}

TEST(Counts, TakeDecimalSuffixes) {
  const auto count = [](const char* text) {
    return Settings(Settings::Values{{"n", text}}).count("n");
  };
  EXPECT_EQ(count("250k"), 250'000U);
  EXPECT_EQ(count("1.5M"), 1'500'000U);
  EXPECT_EQ(count("3G"), 3'000'000'000U);
  for (const char* bad : {"", "M", "-1", "1.0001k", "1e3", "12 ", "99999999999999999999"}) {
    EXPECT_THROW((void)count(bad), Error) << bad;
  }
}

Row row(const char* backend, double compute, double total) {
  Row made;
  made.backend = backend;
  made.impl = "tuned";
  made.verified = true;
  made.workload = {{"data_hash", "a"}};
  made.compute = Timing{compute, {compute}};
  made.total = Timing{total, {total}};
  return made;
}

std::string verdict_on(const std::vector<Row>& rows) { return verdict_line(rows); }

TEST(Verdict, GivesComputeAloneAndWithTransfers) {
  EXPECT_EQ(
      verdict_on({row("cpu", 10, 10), row("gpu", 1, 25)}),
      "Verdict: on compute alone the GPU wins by 10.0x; with transfers the CPU wins by 2.5x.");
  EXPECT_THAT(verdict_on({row("cpu", 0, 1), row("gpu", 1, 1.01)}),
              testing::AllOf(HasSubstr("too short"), HasSubstr("level")));
}

TEST(Verdict, NeedsTwoVerifiedTunedRowsOfEqualWork) {
  std::vector<Row> others(4, row("gpu", 1, 1));
  others[0].verified = false;
  others[1].impl = "plain";
  others[2].backend = "emulated";
  others[3].workload["data_hash"] = "b";
  for (const Row& other : others) {
    EXPECT_THAT(verdict_on({row("cpu", 2, 2), other}), testing::StartsWith("No verdict"));
  }
}

TEST(List, NamesAlgorithmsAndCells) {
  const Outcome outcome = bench({"list"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::ContainsRegex("kmeans +cpu +tuned +cpp +O3"));
}

TEST(Locale, ADecimalCommaChangesNoNumber) {
  const Scratch scratch;
  const std::string make_german = join_words(
      {"localedef", "--inputfile", "de_DE", "--charmap", "ISO-8859-1", scratch.path("german")});
  const std::string german = join_words({"env", "LOCPATH=" + scratch.path(""), "LC_ALL=german"});
  const Words job = split_words("--algo kmeans --k 1 --backend cpu --once --input") +
                    Words{scratch.write("in.csv", "0.25\n1.25\n")};
  const Outcome table = bench(job, make_german + " && " + german);
  ASSERT_EQ(table.status, 0) << table.err;
  EXPECT_THAT(table.out, testing::Not(testing::ContainsRegex("[0-9],[0-9]")));
  const Words json = job + Words{"--json", "-"};
  EXPECT_EQ(bench(json, german).rows().at(0).at("answer"), bench(json).rows().at(0).at("answer"));
}

TEST(Usage, ErrorsExitTwo) {
  EXPECT_EQ(bench({}).status, 2);
  EXPECT_EQ(bench({"--frobnicate"}).status, 2);
  EXPECT_THAT(bench({"--algo", "sort"}).err, HasSubstr("kmeans"));
  EXPECT_EQ(bench({"--help"}).status, 0);
}

}  // namespace
}  // namespace assay::test
