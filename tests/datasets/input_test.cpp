// Pipes, gzip and the limits of docs/limits.md, through the command.
#include "tests/datasets/files.hpp"

namespace assay::test {
namespace {

Words once(const char* algo, const Words& more) {
  return Words{"--algo", algo, "--once", "--backend", "cpu", "--threads", "2", "--json", "-"} +
         more;
}

TEST(Input, PipesAndGzipGiveTheSameData) {
  const Scratch scratch;
  const std::string array = scratch.write("a.npy", npy<float>("<f4", "False", "(3,)", {1, 2, 9}));
  const std::pair<std::string, Words> cases[] = {
      {ASSAY_SAMPLES "/fish.csv", once("kmeans", {"--k", "2"})},
      {array, once("kmeans", {"--k", "2"})},
      {ASSAY_SAMPLES "/breakfast.csv", once("itemsets", {"--min-count", "2"})}};
  for (const auto& [path, words] : cases) {
    const std::string file = join_words({path});
    const Json plain = bench(words + Words{"--input", path}).rows().at(0);
    const std::pair<std::string, std::string> ways[] = {
        {"<" + file, "-"},
        {"cat " + file + " |", "/dev/stdin"},
        {"gzip <" + file + " |", "-"},
        {fmt::format("gzip <{} >{};", file, join_words({scratch.path("z")})), scratch.path("z")}};
    for (const auto& [prefix, input] : ways) {
      const Outcome outcome = bench(words + Words{"--input", input}, prefix);
      ASSERT_EQ(outcome.status, 0) << prefix << outcome.err;
      EXPECT_EQ(outcome.rows().at(0)["workload"]["data_hash"], plain["workload"]["data_hash"]);
    }
  }
}

TEST(Input, LongLinesAndWideTablesAreRefused) {
  const auto why = [](const std::string& text) {
    return refusal_of([&] { read_text(text); }, Exit::limit);
  };
  EXPECT_THAT(why("1\n" + std::string(size_t{20'000} * 1000, '7') + "\n2\n"),
              HasSubstr("line 2 has 20 MB; the limit for a line is 16 MiB"));
  EXPECT_THAT(why("1" + std::string(1'000'000, '\t')),
              HasSubstr("1000001 columns; the limit is 1000000"));
}

TEST(Input, WhatCannotFitIsRefusedWithNeedAndLimit) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "ASan cannot start under ulimit -v";
#endif
  const Scratch scratch;
  const std::string lie = scratch.write("a.npy", npy<float>("<f4", "False", "(999999999, 3)", {1}));
  const std::string hole = scratch.write("b.npy", npy<float>("<f4", "False", "(99999999, 3)", {}));
  std::filesystem::resize_file(hole, std::filesystem::file_size(hole) + (size_t{99999999} * 12));
  const std::string bomb = scratch.path("bomb.gz");
  const std::string cap = "ulimit -v 500000;";
  const std::pair<Words, std::string> cases[] = {
      {once("kmeans", {"--n", "10000M"}), cap},
      {once("kmeans", {"--n", "100M", "--dims", "1"}), cap},
      {once("itemsets", {"--n", "10000M"}), cap},
      {once("vector", {"--n", "10000M"}), cap},
      {once("kmeans", {"--k", "2", "--input", "-"}), cap + "cat " + join_words({lie}) + " |"},
      {once("kmeans", {"--k", "2", "--input", hole}), cap},
      {once("kmeans", {"--k", "2", "--input", bomb}),
       fmt::format(
           "yes 1,1 | head -c 4M | gzip >{0}.1; for i in $(seq 199); do cat {0}.1; done >{0};{1}",
           join_words({bomb}), cap)},
      {once("itemsets", {"--min-count", "2", "--format", "fimi", "--input", bomb}), cap}};
  for (const auto& [words, prefix] : cases) {
    const Outcome outcome = bench(words, prefix);
    EXPECT_EQ(outcome.status, 4) << join_words(words);
    EXPECT_THAT(outcome.err, testing::ContainsRegex("need .* of memory; the limit here is 512 MB"));
  }
}

TEST(Input, MallCustomersRunsOnItsMeasuredColumns) {
  const std::string path = public_file("points/Mall_Customers.csv");
  if (path.empty()) GTEST_SKIP() << "ASSAY_DATA is not set";
  const Points points = read_points(path);
  EXPECT_EQ(points.dims, 3U);
  EXPECT_THAT(points.notes, testing::Contains(testing::MatchesRegex(
                                "left out: CustomerID .row number., Gen[a-z]* .text.")));
}

}  // namespace
}  // namespace assay::test
