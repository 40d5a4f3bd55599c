// Every vector cell against the verifier, the verifier against wrong answers, and the command.
#include <fmt/format.h>

#include <cstdlib>

#include "algorithms/vector/problem.hpp"
#include "algorithms/vector/verify.hpp"
#include "tests/support/support.hpp"

namespace assay::test {
namespace {

using vectors::operations;

/// A workload, to give to cells in this process.
struct VectorCase {
  explicit VectorCase(const Settings::Values& values) {
    Progress progress;
    workload = find_algorithm("vector").load(Settings(values), progress);
    for (const SharedMemory* input : workload->inputs()) views.emplace_back(input->bytes());
  }

  [[nodiscard]] std::vector<std::byte> run(const CellFile& cell, int threads = 2) const {
    return run_cell(cell, views, workload->answer_size(), {}, threads);
  }
  [[nodiscard]] Status status(ConstBytes answer) const {
    return vectors::verify(views, answer).status;
  }

  std::unique_ptr<Workload> workload;
  std::vector<ConstBytes> views;
};

float first_float(ConstBytes answer) { return *reinterpret_cast<const float*>(answer.data()); }

class VectorCell : public CellTest {};
INSTANTIATE_TEST_SUITE_P(Every, VectorCell, testing::ValuesIn(CellTest::cells("vector")),
                         CellTest::name);
class TunedVectors : public CellTest {};
INSTANTIATE_TEST_SUITE_P(Every, TunedVectors, testing::ValuesIn(CellTest::cells("vector", "tuned")),
                         CellTest::name);

TEST_P(VectorCell, IsRightAtEveryLength) {
  for (const auto& operation : operations) {
    for (const char* dtype : {"f32", "f64"}) {
      for (const char* n : {"0", "1", "7", "129", "8193", "70001"}) {
        const VectorCase given({{"op", operation.name},
                                {"dtype", dtype},
                                {"n", n},
                                {"data", "signed"},
                                {"cache", n[0] == '7' ? "cold" : "warm"}});
        // A running sum of squares is the one here that may lose more than the tolerance.
        const bool may_drift = GetParam().impl != "tuned" && operation.name == std::string("nrm2");
        EXPECT_LE(given.status(given.run(GetParam())),
                  may_drift ? Status::inaccurate : Status::approximate)
            << operation.name << ' ' << dtype << ' ' << n;
      }
    }
  }
}

TEST_P(TunedVectors, SumsAccuratelyAndToTheSameBitsOnAnyThreads) {
  for (const char* op : {"dot", "sum", "nrm2", "scan"}) {
    for (const char* dtype : {"f32", "f64"}) {
      const VectorCase given({{"op", op}, {"dtype", dtype}, {"n", "4500001"}});
      const auto answer = given.run(GetParam(), 1);
      EXPECT_LE(given.status(answer), Status::approximate) << op << ' ' << dtype;
      EXPECT_TRUE(given.run(GetParam(), 3) == answer) << op << ' ' << dtype;
    }
  }
}

TEST_P(TunedVectors, TakesNormsWhoseSquaresAreOutOfRange) {
  for (const auto& [dtype, magnitude] : {std::pair{"f32", "1e30"},
                                         {"f32", "1e-30"},
                                         {"f32", "1e-21"},
                                         {"f64", "1e300"},
                                         {"f64", "1e-290"}}) {
    const VectorCase given(
        {{"op", "nrm2"}, {"dtype", dtype}, {"n", "50001"}, {"magnitude", magnitude}});
    EXPECT_LE(given.status(given.run(GetParam())), Status::approximate) << magnitude;
  }
}

TEST_P(TunedVectors, DotsTwentyMillionOnes) {
  EXPECT_EQ(
      first_float(VectorCase({{"op", "dot"}, {"n", "20M"}, {"data", "ones"}}).run(GetParam())),
      2e7F);
}

TEST(VectorVerifier, FailsAWrongAnswer) {
  const CellFile cell = best_cell(find_cells(), "vector", "cpu", "tuned").value_or(CellFile{});
  for (const auto& operation : operations) {
    const VectorCase given({{"op", operation.name}, {"n", "100"}});
    const std::vector<std::byte> right = given.run(cell);
    for (const float factor : {0.0F, 1.001F, std::numeric_limits<float>::quiet_NaN()}) {
      std::vector<std::byte> wrong = right;
      reinterpret_cast<float*>(wrong.data())[(wrong.size() / sizeof(float)) - 1] *= factor;
      EXPECT_EQ(given.status(wrong), Status::failed) << operation.name << " times " << factor;
    }
  }
}

Json vector_rows(Words options) {
  options.insert(options.end(), {"--algo", "vector", "--json", "-"});
  const Outcome outcome = bench(options);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.rows();
}

TEST(VectorCommand, ShowsAStalledOrOverflowingLoopAsInaccurate) {
  const Words plain{"--backend", "cpu",    "--impl", "plain", "--threads",
                    "1",         "--once", "--data", "ones"};
  for (const Words& options : {Words{"--op", "dot", "--n", "20M"},
                               Words{"--op", "nrm2", "--n", "9", "--magnitude", "1e30"}}) {
    const Json row = vector_rows(options + plain).at(0);
    EXPECT_EQ(row.at("status"), "inaccurate");
    EXPECT_EQ(row.at("verified"), false);
    EXPECT_GT(row.at("error"), 0.1);
  }
}

TEST(VectorCommand, RunsEachOperationWithItsRate) {
  const Json rows =
      vector_rows({"--op", "all", "--n", "1001", "--repeats", "2", "--backend", "cpu"});
  ASSERT_EQ(rows.size(), operations.size());
  EXPECT_EQ(rows[3].at("workload").at("op"), "triad");
  EXPECT_NEAR(rows[3].at("rate").at("bytes").get<double>() *
                  rows[3].at("seconds").at("compute").at("median").get<double>(),
              12012, 1e-6);
  EXPECT_EQ(rows[3].at("rate").at("in_cache"), true);
  EXPECT_NEAR(rows[6].at("answer").at("value"), 500, 50);
}

TEST(VectorCommand, SetsARowBesideTheCeilings) {
  const Outcome outcome = bench({"--algo", "vector", "--op", "sum", "--n", "40M", "--cache", "cold",
                                 "--repeats", "1", "--backend", "cpu", "--json", "-"});
  const Json rate = outcome.rows().at(0).at("rate");
  EXPECT_EQ(rate.at("bound"), "read");
  EXPECT_DOUBLE_EQ(rate.at("share"),
                   rate.at("bytes").get<double>() /
                       Json::parse(outcome.out).at("ceilings").at("cpu").at("read").get<double>());
}

TEST(VectorCommand, RefusesWhatItCannotRun) {
  EXPECT_EQ(bench({"--algo", "vector", "--op", "gemm"}).status, 2);
  EXPECT_EQ(bench({"--algo", "vector", "--op", "dot", "--magnitude", "1e30"}).status, 2);
  EXPECT_EQ(bench({"--algo", "vector", "--n", "10000G"}).status, 4);
}

TEST(VectorCommand, PassesTwoToThe31) {
  if (std::getenv("ASSAY_LARGE") == nullptr) GTEST_SKIP() << "needs 64 GB; set ASSAY_LARGE=1";
  for (const Json& row : vector_rows({"--op", "axpy,sum,scan", "--n", "2147483777", "--once"})) {
    EXPECT_EQ(row.at("verified"), true);
  }
}

}  // namespace
}  // namespace assay::test
