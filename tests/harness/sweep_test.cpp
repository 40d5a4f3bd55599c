#include "bench/measure/rates.hpp"
#include "bench/report/crossover.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

Json timed_row(const char* backend, int n, double compute, double total) {
  return {{"backend", backend},
          {"impl", "tuned"},
          {"verified", true},
          {"workload", {{"n", n}}},
          {"seconds",
           {{"compute", {{"median", compute}}},
            {"total", {{"median", total}}},
            {"cold", total + (backend[0] == 'g' ? 99 : 0)}}}};
}

TEST(Sweep, FindsTheSizeFromWhichTheGpuAlwaysWins) {
  Json rows = Json::array();
  int n = 1;
  for (const auto& [compute, total] : {std::pair{2.0, 3.0}, {0.5, 0.5}, {0.4, 0.99}, {0.2, 0.5}}) {
    n *= 10;
    rows.push_back(timed_row("cpu", n, 1, 1));
    rows.push_back(timed_row("gpu", n, compute, total));
  }
  const Json file{{"notes", Json::array()},
                  {"machine", {{"cpu", ""}}},
                  {"results", rows},
                  {"crossovers", find_crossovers(rows)}};
  EXPECT_THAT(
      sweep_report(file),
      testing::EndsWith(
          "up to n = 10000: with the data already on the card, the GPU wins from n = 100; with "
          "transfers, the GPU wins from n = 10000; from a cold start, the CPU wins.\n"));
}

TEST(Sweep, SamplesAFileUpToItsWholeSize) {
  const Scratch scratch;
  std::string text;
  for (int i = 0; i < 5000; ++i)
    text += std::to_string(i % 7) + ' ' + std::to_string(10 + (i % 11)) + '\n';
  const std::string path = scratch.write("rows", text);
  for (Words options :
       {Words{"--algo", "kmeans", "--k", "3"}, Words{"--algo", "itemsets", "--min-count", "50"}}) {
    options.insert(options.begin(),
                   {"sweep", "--input", path, "--backend", "cpu", "--once", "--json", "-"});
    const Outcome outcome = bench(options);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(Json::parse(outcome.out).at("crossovers").at(0).at("sizes"),
              Json({1000, 4000, 5000}));
    EXPECT_EQ(outcome.rows().at(1).at("workload").value("min_count", 40), 40);
    EXPECT_THAT(outcome.err, HasSubstr("No crossover"));
  }
}

TEST(Rates, ATimeBeyondTheRatedBandwidthIsFalseOnlyOutsideTheCache) {
  const Effort effort{2e9, 0, 2'000'000'000};
  EXPECT_TRUE(beats_the_memory(effort, 0.5e-3, 50'000'000, 3.35e12));
  EXPECT_FALSE(beats_the_memory(effort, 0.65e-3, 50'000'000, 3.35e12));
  EXPECT_FALSE(beats_the_memory(effort, 0.1e-3, 1'000'000'000, 3.35e12));
}

}  // namespace
}  // namespace assay::test
