#include <omp.h>

#include <cmath>

#include "datasets/base/hash.hpp"
#include "datasets/baskets/distributions.hpp"
#include "datasets/baskets/generate.hpp"
#include "tests/datasets/files.hpp"

namespace assay::test {
namespace {

TEST(Quest, BasketsAreSetsOfTheMeanSize) {
  for (const QuestModel& model : {QuestModel{5000, 1000, 10, 4, 2000},
                                  {5000, 64, 24, 4, 2000},
                                  {5000, 500, 30, 4, 1},
                                  {100, 1, 1, 4, 10},
                                  {500, 5000, 900, 12, 50}}) {
    const Baskets baskets = quest_baskets(model, 3);
    const double mean =
        static_cast<double>(baskets.items.as<u32>().size()) / static_cast<double>(model.n);
    EXPECT_NEAR(mean / static_cast<double>(model.basket_size), 1, 0.04) << model.items;
    for (const auto& set : sets_of(baskets)) ASSERT_EQ(std::ranges::adjacent_find(set), set.end());
  }
}

TEST(Quest, DependsOnTheSeedAndIndexAlone) {
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const Baskets few = quest_baskets({120'000, 1000, 10, 4, 2000}, 1);
  omp_set_num_threads(3);
  const Baskets more = quest_baskets({400'000, 1000, 10, 4, 2000}, 1);
  omp_set_num_threads(threads);
  const std::string hash = hash_of({few.starts.bytes(), few.items.bytes()});
  EXPECT_EQ(hash, "bcf209bd6c5e2d00");
  EXPECT_EQ(hash, hash_of({more.starts.bytes().first(few.starts.bytes().size()),
                           more.items.bytes().first(few.items.bytes().size())}));
  EXPECT_NE(sets_of(quest_baskets({9, 99, 5, 4, 20}, 1)),
            sets_of(quest_baskets({9, 99, 5, 4, 20}, 2)));
}

TEST(Quest, RefusesWhatCannotBeMade) {
  EXPECT_THAT(refusal_of([] { quest_baskets({10, 5, 6, 4, 10}, 1); }, Exit::usage),
              HasSubstr("--basket-size"));
  EXPECT_THAT(refusal_of([] { quest_baskets({1'000'000'000, 99, 10, 4, 10}, 1); }, Exit::limit),
              HasSubstr("; the limit"));
}

TEST(Quest, ExponentialMatchesTheLogarithm) {
  for (const double unit : {0.0, 0.1, 0.5, 0.75, 0.999999})
    EXPECT_NEAR(exponential(unit), -std::log(1 - unit), 1e-13);
}

}  // namespace
}  // namespace assay::test
