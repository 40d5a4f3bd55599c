#include "bench/dashboard/changes.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "datasets/base/random.hpp"

namespace assay::dashboard {
namespace {

using Shape = double (*)(size_t commit);
using Verdict = bool (*)(const std::vector<Change>&);

double flat_shape(size_t) { return 1; }
double drift_shape(size_t commit) { return std::pow(1.01, commit); }
double gain_then_loss(size_t commit) {
  if (commit < 10) return 2;
  return commit < 20 ? 1 : 1.2;
}

struct Noise {
  double spread = 0;
  double outliers = 0;  ///< The chance that a run takes 1.3 to 3 times as long.
};

std::vector<double> draw_times(Shape shape, size_t commits, Noise noise, u64 seed) {
  const Random bell(seed, 0);
  const Random luck(seed, 1);
  std::vector<double> times;
  for (size_t i = 0; i < commits; ++i) {
    const double delay = luck.unit(2 * i) < noise.outliers ? 1.3 + 1.7 * luck.unit(2 * i + 1) : 1;
    times.push_back(shape(i) * delay * std::exp(noise.spread * bell.bell(i)));
  }
  return times;
}

double share_of_trials(Verdict verdict, Shape shape, size_t commits, Noise noise, u64 trials) {
  double count = 0;
  for (u64 seed = 0; seed < trials; ++seed) {
    count += verdict(find_trend(draw_times(shape, commits, noise, seed)).changes) ? 1 : 0;
  }
  return count / static_cast<double>(trials);
}

bool is_loss(const Change& change) { return change.ratio > 1 && !change.undone; }
bool any_change(const std::vector<Change>& changes) { return !changes.empty(); }
bool any_loss(const std::vector<Change>& changes) { return std::ranges::any_of(changes, is_loss); }
bool one_loss(const std::vector<Change>& changes) {
  return std::ranges::count_if(changes, is_loss) == 1;
}
bool one_drift(const std::vector<Change>& changes) {
  return changes.size() == 1 && changes[0].drift && is_loss(changes[0]);
}

TEST(Changes, ThirtySmallLossesAreOneDrift) {
  const Trend trend = find_trend(draw_times(drift_shape, 30, {}, 0));
  ASSERT_TRUE(one_drift(trend.changes));
  EXPECT_NEAR(trend.changes[0].ratio, std::pow(1.01, 29), 1e-6);
  EXPECT_GT(share_of_trials(any_loss, drift_shape, 30, {0.05}, 200), 0.97);
}

TEST(Changes, ALossAfterAGainIsCaughtOnce) {
  for (const size_t commits : {23U, 30U, 300U}) {
    const Trend trend = find_trend(draw_times(gain_then_loss, commits, {0.01}, 0));
    ASSERT_EQ(trend.changes.size(), 2);
    EXPECT_EQ(trend.changes[1].to, 20);
    EXPECT_NEAR(trend.changes[1].ratio, 1.2, 0.03);
    EXPECT_TRUE(one_loss(trend.changes));
  }
  EXPECT_GT(share_of_trials(one_loss, gain_then_loss, 30, {0.05}, 200), 0.95);
}

TEST(Changes, ALossThatWasMendedIsUndone) {
  const Trend trend = find_trend(std::vector<double>{1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1});
  ASSERT_EQ(trend.changes.size(), 2);
  EXPECT_FALSE(any_loss(trend.changes));
}

TEST(Changes, NoiseRaisesNothing) {
  for (const size_t commits : {8U, 30U, 100U}) {
    for (const double spread : {0.02, 0.1, 0.3}) {
      EXPECT_LE(share_of_trials(any_change, flat_shape, commits, {spread}, 200), 0.02)
          << commits << " commits, spread " << spread;
    }
  }
}

TEST(Changes, AnOutlierAnywhereRaisesNothing) {
  for (size_t commits = 1; commits <= 20; ++commits) {
    for (size_t place = 0; place < commits; ++place) {
      for (const double factor : {0.3, 1.3, 10.0}) {
        std::vector<double> times = draw_times(flat_shape, commits, {0.03}, place);
        times[place] *= factor;
        EXPECT_FALSE(any_change(find_trend(times).changes)) << place << " of " << commits;
      }
    }
  }
}

TEST(Changes, ASlowLastCommitIsOnlySuspect) {
  const Trend trend = find_trend(std::vector<double>{1, 1, 1, 1, 1, 1, 1, 1.5});
  EXPECT_TRUE(trend.suspect);
  EXPECT_TRUE(trend.changes.empty());
}

// Prints the table of docs/dashboard.md.
TEST(Changes, DISABLED_Rates) {
  for (const Noise noise : {Noise{0.02}, {0.05}, {0.075}, {0.1}, {0.05, 0.05}, {0.1, 0.05}}) {
    const auto percent = [&](Verdict verdict, Shape shape, size_t commits) {
      return fmt::format("{:.1f}%", 100 * share_of_trials(verdict, shape, commits, noise, 2000));
    };
    fmt::print("| {:g}% | {:g}% | {} | {} | {} | {} | {} | {} |\n", 100 * noise.spread,
               100 * noise.outliers, percent(any_loss, flat_shape, 10),
               percent(any_loss, flat_shape, 30), percent(any_loss, flat_shape, 300),
               percent(any_loss, drift_shape, 30), percent(one_drift, drift_shape, 30),
               percent(one_loss, gain_then_loss, 30));
  }
}

}  // namespace
}  // namespace assay::dashboard
