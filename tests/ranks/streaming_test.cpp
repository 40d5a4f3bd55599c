// Data that does not fit on the card.
#include "bench/measure/machine.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

class GpuStreaming : public testing::Test {
 protected:
  void SetUp() override {
    if (why_no_gpu()) GTEST_SKIP() << "no GPU";
  }

  /// Two exact tuned rows must have one hash, so the CPU's stands for the resident one's.
  static void expect_streamed(const Words& words, const std::string& memory) {
    const Outcome outcome =
        bench(words + Words{"--gpu-memory", memory, "--repeats", "2", "--json", "-"});
    ASSERT_EQ(outcome.status, 0) << join_words(words) << '\n' << outcome.err;
    const Json rows = outcome.rows();
    EXPECT_EQ(rows.at(1)["backend"], "gpu");
    EXPECT_GT(rows.at(1).value("streamed_bytes", size_t{0}), 0U) << join_words(words);
    EXPECT_EQ(rows.at(1)["answer"], rows.at(0)["answer"]) << join_words(words);
    EXPECT_THAT(outcome.err, HasSubstr("with it streamed"));
  }
};

TEST_F(GpuStreaming, KmeansGivesTheSameAnswer) {
  const Words kmeans{"--algo", "kmeans", "--iterations", "12"};
  expect_streamed(kmeans + Words{"--n", "1000003", "--dims", "3", "--k", "5"}, "3M");
  expect_streamed(kmeans + Words{"--n", "30001", "--dims", "17", "--k", "200", "--data", "uniform"},
                  "1M");
  expect_streamed(kmeans + Words{"--n", "500k", "--dims", "65", "--k", "33", "--dtype", "f64"},
                  "100M");
  expect_streamed(kmeans + Words{"--n", "200k", "--dims", "4", "--k", "2", "--threads", "1"},
                  "1MiB");
}

TEST_F(GpuStreaming, ItemsetsGiveTheSameAnswer) {
  for (const char* kind : {"all", "closed", "maximal"}) {
    const Words itemsets{"--algo", "itemsets", "--kind", kind};
    expect_streamed(itemsets + Words{"--n", "500k", "--min-support", "0.2%"}, "6M");
    expect_streamed(itemsets + Words{"--n", "500k", "--data", "dense", "--min-support", "20%"},
                    "50M");
  }
}

TEST_F(GpuStreaming, ASearchThatOutgrowsTheCardIsRefused) {
  const Outcome outcome =
      bench(split_words("--algo itemsets --kind maximal --n 500k --data dense --min-support 20% "
                        "--backend gpu --gpu-memory 14M --once"));
  EXPECT_EQ(outcome.status, 4);
  EXPECT_THAT(outcome.out + outcome.err, HasSubstr("the search needs more than its"));
}

TEST_F(GpuStreaming, TheLimitLeavesTheCeilingsToBeMeasured) {
  const Outcome outcome = bench(split_words(
      "--algo kmeans --n 1M --iterations 3 --backend gpu --gpu-memory 16M --repeats 2 --json -"));
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.rows().at(0).at("rate").value("bound", ""), "bus");
}

TEST_F(GpuStreaming, WhatCannotRunIsRefusedWithNeedAndLimit) {
  const Words limited{"--backend", "gpu", "--gpu-memory", "10M"};
  const Outcome vector = bench(Words{"--algo", "vector", "--n", "1M"} + limited);
  EXPECT_EQ(vector.status, 4);
  EXPECT_THAT(vector.out, HasSubstr("needs at least 12 MB, and the limit is 10 MB"));
  EXPECT_EQ(bench(Words{"--algo", "kmeans", "--n", "4k", "--dims", "1000", "--k", "2k", "--init",
                        "first"} +
                  limited)
                .status,
            4);
}

TEST(CardMemory, IsASize) {
  for (const auto& [text, bytes] : {std::pair<const char*, u64>{"512", 512},
                                    {"250M", 250'000'000},
                                    {"1.5GiB", 3U << 29},
                                    {"2 gb", 2'000'000'000}}) {
    EXPECT_EQ(Settings().with("gpu-memory", text).size("gpu-memory"), bytes);
  }
  for (const char* text : {"0", "-1G", "G", "2X", "2Xi", "2GG", "1e99"}) {
    EXPECT_THAT(bench({"--algo", "kmeans", "--gpu-memory", text}).err,
                HasSubstr("it must be a size"))
        << text;
  }
  EXPECT_THAT(bench({"--algo", "kmeans", "--gpu-memory", "1G", "--impl", "plain"}).err,
              HasSubstr("only for --impl tuned"));
}

}  // namespace
}  // namespace assay::test
