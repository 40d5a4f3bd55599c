// Tuned cells against the reference, on data that defeats low precision.
#include <array>
#include <cmath>
#include <numbers>

#include "datasets/base/random.hpp"
#include "datasets/points/generate.hpp"
#include "datasets/points/read.hpp"
#include "tests/support/kmeans_case.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using Value = std::function<double(size_t, size_t)>;
constexpr std::array dtypes{Dtype::f32, Dtype::f64};

double unit(size_t i, size_t j) { return Random(7, j).unit(i); }

class TunedKmeans : public CellTest {
 protected:
  /// In few and in many dimensions, which take different kernels.
  static void expect_exact_on(const Value& value, size_t k = 9) {
    for (const Dtype dtype : dtypes) {
      for (const size_t dims : {2U, 7U, 40U}) {
        KmeansCase(1500, dims, k, dtype, value, 6).expect_exact(GetParam());
      }
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Cells, TunedKmeans, testing::ValuesIn(CellTest::cells("kmeans", "tuned")),
                         CellTest::name);

TEST_P(TunedKmeans, SmallGapsFarFromTheOrigin) {
  for (const Dtype dtype : dtypes) {
    const Clustering found =
        KmeansCase({1000000, 1000001, 1000010, 1000011}, {1000000, 1000011}, dtype)
            .expect_exact(GetParam());
    EXPECT_THAT(found.centroids, ElementsAre(1000000.5, 1000010.5));
    EXPECT_EQ(found.summary.inertia, 1);
  }
}

TEST_P(TunedKmeans, EpochSeconds) {
  expect_exact_on(
      [](size_t i, size_t j) { return j == 0 ? 1.7e9 + (30.0 * double(i)) : unit(i, j); });
}

TEST_P(TunedKmeans, OneCity) {
  expect_exact_on(
      [](size_t i, size_t j) { return (j % 2 == 0 ? 40.7 : -74.0) + (0.05 * unit(i, j)); });
}

TEST_P(TunedKmeans, OutliersAndFillValues) {
  for (const double odd : {1e12, 1e36, -3e38}) {
    expect_exact_on([=](size_t i, size_t j) { return i == 700 && j == 1 ? odd : 1 + unit(i, j); });
    expect_exact_on([=](size_t i, size_t j) { return i % 50 == 3 ? odd : 1 + unit(i, j); });
  }
}

TEST_P(TunedKmeans, ColumnsOfVeryDifferentScale) {
  expect_exact_on([](size_t i, size_t j) { return unit(i, j) * (j == 0 ? 1e9 : 1e-6); }, 150);
}

TEST_P(TunedKmeans, TinyAndHugeValues) {
  for (const double scale : {1e-20, 1e20, 1e-42}) {
    expect_exact_on([=](size_t i, size_t j) { return scale * (1 + unit(i, j)); });
  }
  for (const double scale : {1e139, 1e-160, 1e-320}) {
    KmeansCase(
        500, 5, 7, Dtype::f64, [=](size_t i, size_t j) { return scale * (unit(i, j) - 0.5); }, 5)
        .expect_exact(GetParam());
  }
}

TEST_P(TunedKmeans, HeavyTails) {
  expect_exact_on([](size_t i, size_t j) { return std::tan(std::numbers::pi * unit(i, j)); }, 70);
  expect_exact_on([](size_t i, size_t j) { return std::pow(10, (60 * unit(i, j)) - 30); });
}

TEST_P(TunedKmeans, DuplicatesAndTies) {
  expect_exact_on([](size_t i, size_t j) { return std::floor(3 * unit(i, j)); }, 70);
  expect_exact_on([](size_t i, size_t j) { return unit(i % 11, j); }, 70);
  expect_exact_on([](size_t, size_t) { return 0; });
}

TEST_P(TunedKmeans, ZerosOfEitherSignTie) {
  expect_exact_on([](size_t i, size_t j) { return std::round((1.2 * unit(i, j)) - 0.6); }, 70);
}

TEST_P(TunedKmeans, NearTwinsStayApart) {
  const std::vector values{-1.0003, -1.0, 1.0, 1.0003};
  EXPECT_THAT(KmeansCase(values, values, Dtype::f64).expect_exact(GetParam()).labels,
              ElementsAre(0, 1, 2, 3));
}

TEST_P(TunedKmeans, TwentyMillionRowsDoNotStallTheSum) {
  const KmeansCase problem(
      20'000'000, 1, 1, Dtype::f32, [](size_t i, size_t) { return i % 2 * 2; }, 1);
  const Clustering found = problem.run(GetParam());
  EXPECT_THAT(found.centroids, ElementsAre(1));
  EXPECT_EQ(found.summary.inertia, 20e6);
}

TEST_P(TunedKmeans, AnEmptyClusterKeepsItsCentroid) {
  EXPECT_THAT(KmeansCase({0, 1, 8, 9}, {0, 9, 500}, Dtype::f64).expect_exact(GetParam()).centroids,
              ElementsAre(0.5, 8.5, 500));
}

TEST_P(TunedKmeans, FewerDistinctPointsThanClusters) {
  const Clustering found = KmeansCase(100, 1, 5, Dtype::f64, [](size_t i, size_t) {
                             return i % 2 == 0 ? 0.1 : 0.7;
                           }).expect_exact(GetParam());
  EXPECT_EQ(found.summary.inertia, 0);
  EXPECT_EQ(found.summary.rounds, 2U);
}

TEST_P(TunedKmeans, OddSizes) {
  for (const size_t n : {1U, 31U, 33U, 1025U}) {
    for (const size_t dims : {1U, 3U, 65U}) {
      for (const size_t k : {1U, 3U, 33U}) {
        if (k <= n) KmeansCase(n, dims, k, Dtype::f32, unit, 8).expect_exact(GetParam());
      }
    }
  }
}

TEST_P(TunedKmeans, SeededShapes) {
  for (u64 seed = 0; seed < 24; ++seed) {
    const Random random(seed, 0);
    const auto up_to = [&](u64 draw, double most) {
      return size_t(std::pow(most, random.unit(draw)));
    };
    const size_t dims = up_to(0, 600);
    const size_t k = up_to(1, 700);
    const size_t n = k + random.below(2, 20'000'000 / (k + 50) / (dims + 50));
    const Dtype dtype = dtypes.at(seed % 2);
    KmeansCase(
        seed % 4 < 2 ? uniform_points(n, dims, dtype, seed) : blob_points(n, dims, k, dtype, seed),
        k, 4)
        .expect_exact(GetParam());
  }
}

/// Many tiles for each block or thread, and each way of keeping the sums.
TEST_P(TunedKmeans, LargeShapes) {
  using Shape = std::array<size_t, 3>;
  for (const auto [n, dims, k] : {Shape{600'000, 2, 20},
                                  {150'000, 20, 17},
                                  {9000, 130, 300},
                                  {2500, 290, 1000},
                                  {3000, 1100, 12},
                                  {6000, 17, 4100}}) {
    KmeansCase(blob_points(n, dims, k, Dtype::f32, 3), k, 2).expect_exact(GetParam());
  }
}

void expect_last_row_alone(const CellFile& cell, size_t n, size_t dims, size_t k) {
  const auto value = [=](size_t i, size_t j) { return i + 1 == n || i == 0 ? 1e6 : unit(i, j); };
  const Clustering found = KmeansCase(n, dims, k, Dtype::f32, value, 1).run(cell, 16);
  EXPECT_EQ(found.verdict.status, Status::exact) << found.verdict.reason;
  EXPECT_EQ(found.labels.back(), 0U);
  EXPECT_EQ(std::ranges::count(found.labels, 0U), 2) << "only it and its start";
}

TEST_P(TunedKmeans, RowsTimesClustersPastTwoToThe31) {
  expect_last_row_alone(GetParam(), 540'000, 4, 4000);
}

TEST_P(TunedKmeans, RowsTimesDimensionsPastTwoToThe31) {
  if (std::getenv("ASSAY_LARGE") == nullptr) GTEST_SKIP() << "needs 16 GB; set ASSAY_LARGE=1";
  expect_last_row_alone(GetParam(), 17'000'000, 128, 3);
}

TEST_P(TunedKmeans, PublicFilesGiveTheKnownAnswers) {
  const std::string table = public_file("points/expected.csv");
  if (table.empty()) GTEST_SKIP() << "ASSAY_DATA is not set";
  const std::map<std::string, ReadOptions> columns{
      {"all", {}}, {"all but label", {{}, {"label"}}}, {"last 2", {{"4", "5"}}}, {"last 3", {}}};
  for (const Words& row : csv_rows(table)) {
    SCOPED_TRACE(row[0]);
    Points points = read_points(public_file("points/" + row[0]), columns.at(row[1]));
    EXPECT_EQ(points.n, std::stoul(row[2]));
    EXPECT_EQ(points.dims, std::stoul(row[3]));
    const Clustering found = KmeansCase(std::move(points), std::stoul(row[4])).run(GetParam());
    EXPECT_EQ(found.verdict.status, Status::exact) << found.verdict.reason;
    EXPECT_NEAR(found.summary.inertia / std::stod(row[5]), 1, 1e-9);
    EXPECT_EQ(found.summary.rounds, std::stoul(row[6]));
  }
  KmeansCase(read_points(public_file("points/letter.csv")), 26).expect_exact(GetParam());
}

class AnyKmeans : public CellTest {};
INSTANTIATE_TEST_SUITE_P(Cells, AnyKmeans, testing::ValuesIn(CellTest::cells("kmeans")),
                         CellTest::name);

TEST_P(AnyKmeans, MatchesTheReferenceAtOddSizes) {
  for (u64 seed = 0; seed < 16; ++seed) {
    const Random random(seed, 1);
    const size_t k = 1 + random.below(0, 40);
    const size_t n = k + random.below(1, 1100);
    const Dtype dtype = dtypes.at(seed % 2);
    const KmeansCase problem(uniform_points(n, 1 + random.below(2, 70), dtype, seed), k, 5);
    const Clustering found = problem.run(GetParam(), 1 + int(seed % 3));
    EXPECT_TRUE(found.verdict.verified()) << seed << ": " << found.verdict.reason;
    EXPECT_TRUE(found.labels == problem.reference().labels) << seed;
  }
}

}  // namespace
}  // namespace assay::test
