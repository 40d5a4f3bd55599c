#include <omp.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "algorithms/expansion.hpp"
#include "algorithms/kmeans/fixed_point.hpp"
#include "algorithms/kmeans/inertia.hpp"
#include "algorithms/kmeans/seeding.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/random.hpp"
#include "datasets/points/generate.hpp"
#include "tests/support/support.hpp"

namespace assay::kmeans {
namespace {

double integer_mean(const std::vector<double>& values) {
  BitRange<double> range;
  for (const double value : values) range.include(value);
  const Grid grid = grid_for(range, values.size());
  std::vector<i64> limbs(static_cast<size_t>(grid.limbs));
  for (double rest : values) {
    for (int limb = grid.limbs - 1; limb >= 0; --limb) {
      limbs[size_t(limb)] += peel_digit(rest, rounder_for(grid, limb));
    }
    EXPECT_EQ(rest, 0);
  }
  return mean_of(limbs.data(), 1, grid, values.size());
}

double expansion_mean(const std::vector<double>& values) {
  Expansion sum;
  for (const double value : values) sum.add(value);
  return sum.divided_by(static_cast<double>(values.size()));
}

TEST(Mean, IsRoundedOnceToNearestEven) {
  constexpr double ulp = 0x1p-52;
  constexpr double least = 0x1p-1074;
  for (const auto mean : {integer_mean, expansion_mean}) {
    EXPECT_EQ(mean({1, 1 + ulp}), 1);
    EXPECT_EQ(mean({1 + ulp, 1 + (2 * ulp)}), 1 + (2 * ulp));
    EXPECT_EQ(mean({2, 2 + (2 * ulp), 1e-300, 0}), 1 + ulp);
    EXPECT_EQ(mean({1e100, 3, -1e100}), 1);
    EXPECT_EQ(mean({-1, 0, 0}), -1.0 / 3);
    EXPECT_EQ(mean({3 * least, 0}), 2 * least);
    EXPECT_EQ(bits_as<u64>(mean({-least, 0})), 0U);
  }
}

TEST(Mean, TwoMethodsAgreeOverAllExponents) {
  for (u64 seed = 0; seed < 3000; ++seed) {
    const Random random(seed, 0);
    const int lowest = int(random.below(0, 1200)) - 1080;
    const u64 spread = u64{1} << random.below(1, 9);
    std::vector<double> values(1 + random.below(2, 40));
    for (size_t i = 0; i < values.size(); ++i) {
      values[i] =
          std::ldexp(random.unit(10 + i) - 0.5, lowest + int(random.below(100 + i, spread)));
    }
    ASSERT_EQ(integer_mean(values), expansion_mean(values)) << seed;
  }
}

TEST(Inertia, DoesNotDependOnOrder) {
  const Random random(1, 0);
  std::vector<InertiaSum> terms;
  Expansion exact;
  for (u64 i = 0; i < 5000; ++i) {
    const double term = std::ldexp(random.unit(i), int(random.below(i + 5000, 300)) - 150);
    terms.push_back(InertiaSum::of(term));
    exact.add(term);
  }
  const double forward = std::accumulate(terms.begin(), terms.end(), InertiaSum{}).value();
  std::ranges::sort(terms, {}, &InertiaSum::top);
  EXPECT_EQ(std::accumulate(terms.begin(), terms.end(), InertiaSum{}).value(), forward);
  EXPECT_EQ(std::accumulate(terms.rbegin(), terms.rend(), InertiaSum{}).value(), forward);
  EXPECT_DOUBLE_EQ(forward, exact.divided_by(1));
}

TEST(Seeding, DataAndSeedsDoNotDependOnTheThreadCount) {
  const int usual = omp_get_max_threads();
  std::set<std::pair<std::string, std::vector<double>>> outcomes;
  for (const int threads : {1, 2, 5}) {
    omp_set_num_threads(threads);
    const Points blobs = blob_points(200'000, 7, 10, Dtype::f32, 5);
    const Points uniform = uniform_points(200'000, 7, Dtype::f64, 5);
    Progress progress;
    outcomes.emplace(hash_of({blobs.values.bytes(), uniform.values.bytes()}),
                     greedy_seeds(blobs, 10, 5, progress));
  }
  omp_set_num_threads(usual);
  EXPECT_EQ(outcomes.size(), 1U);
}

TEST(Seeding, TakesOneRowFromEachOfSeveralFarGroups) {
  constexpr size_t groups = 30;
  const Points points = uniform_points(6000, 3, Dtype::f64, 1);
  for (size_t i = 0; i < points.n; ++i)
    points.values.as<double>()[3 * i] += 1e3 * std::floor(double(i) / 200);
  for (u64 seed = 0; seed < 10; ++seed) {
    Progress progress;
    std::set<size_t> found;
    const std::vector<double> seeds = greedy_seeds(points, groups, seed, progress);
    for (size_t at = 0; at < seeds.size(); at += 3)
      found.insert(static_cast<size_t>(seeds[at] / 1e3));
    EXPECT_EQ(found.size(), groups) << seed;
  }
}

}  // namespace
}  // namespace assay::kmeans
