// The search, against builds whose times are made up.
#include "bench/explain/search.hpp"

#include <cmath>
#include <random>

#include "tests/support/support.hpp"

namespace assay::test {
namespace {

using explain::Moved;

/// Times that wander by a tenth, and that something else doubles now and then.
class NoisyMachine {
 public:
  explicit NoisyMachine(unsigned seed) : random_(seed) {}

  explain::Timer timer(double seconds) {
    return [this, seconds] {
      const double disturbance = std::bernoulli_distribution(0.05)(random_) ? 2 : 1;
      return seconds * disturbance * std::uniform_real_distribution(1.0, 1.1)(random_);
    };
  }

  /// `cost` gives a blend's seconds, or 0 if it does not build.
  template <class Cost>
  explain::Solution search(size_t count, double gap, Cost cost) {
    return explain::find_culprits(count, gap, [&](const Moved& moved) {
      built_.insert(moved);
      const double seconds = cost(moved);
      return seconds > 0 ? std::optional(timer(seconds)) : std::nullopt;
    });
  }

  [[nodiscard]] size_t builds() const { return built_.size(); }

 private:
  std::mt19937 random_;
  std::set<Moved> built_;
};

TEST(ExplainSearch, FindsOneCauseWhereverItRanksInFewBuilds) {
  for (unsigned cause = 0; cause < 64; ++cause) {
    NoisyMachine machine(cause);
    const auto solution = machine.search(
        64, 2, [&](const Moved& moved) { return moved.contains(cause) ? 0.3 : 0.6; });
    EXPECT_EQ(solution.moved(), Moved{cause});
    EXPECT_GT(solution.share, 0.8);
    EXPECT_LE(machine.builds(), 15U);
  }
}

TEST(ExplainSearch, FindsTwoThatMatterOnlyTogether) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    const auto solution = NoisyMachine(seed).search(10, 3, [](const Moved& moved) {
      return moved.contains(2) && moved.contains(7) ? 0.3 : 0.9;
    });
    EXPECT_EQ(solution.moved(), (Moved{2, 7}));
    EXPECT_TRUE(solution.only_together());
  }
}

TEST(ExplainSearch, RanksCausesThatEachMatter) {
  const auto solution = NoisyMachine(1).search(10, 8, [](const Moved& moved) {
    return 0.1 * (moved.contains(1) ? 1 : 2) * (moved.contains(6) ? 1 : 4);
  });
  ASSERT_EQ(solution.moved(), (Moved{1, 6}));
  EXPECT_EQ(solution.culprits[0].index, 6U);
  EXPECT_NEAR(solution.culprits[0].share.value_or(0), 2.0 / 3, 0.1);
  EXPECT_FALSE(solution.only_together());
}

TEST(ExplainSearch, KeepsWhatTheCauseNeedsToBuild) {
  const auto solution = NoisyMachine(1).search(6, 2, [](const Moved& moved) {
    if (!moved.contains(0)) return 0.6;
    return moved.contains(4) ? 0.3 : 0.0;
  });
  ASSERT_EQ(solution.moved(), (Moved{0, 4}));
  EXPECT_FALSE(solution.culprits[1].share);
}

TEST(ExplainSearch, BlamesNothingForAGapThatWasAFluke) {
  for (unsigned seed = 0; seed < 50; ++seed) {
    EXPECT_EQ(NoisyMachine(seed).search(8, 1.3, [](const Moved&) { return 0.3; }).moved(), Moved{});
  }
}

TEST(ExplainSearch, EqualBuildsDoNotDifferAndUnequalOnesDo) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    NoisyMachine machine(seed);
    const auto ratio = [&](double seconds) {
      return explain::close_duel(machine.timer(seconds), machine.timer(0.3), level_within).ratio;
    };
    EXPECT_FALSE(ratio(0.3).differs()) << seed;
    EXPECT_GT(ratio(0.9).low, 1.2) << seed;
  }
}

}  // namespace
}  // namespace assay::test
