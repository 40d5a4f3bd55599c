// Every itemsets cell against brute force and the reference, in this process.
#include <fmt/format.h>

#include "datasets/base/random.hpp"
#include "tests/support/itemsets_case.hpp"

namespace assay::test {
namespace {

using itemsets::Kind, itemsets::no_item;

constexpr std::array kinds{Kind::all, Kind::closed, Kind::maximal};

class ItemsetsCell : public CellTest {};
INSTANTIATE_TEST_SUITE_P(Every, ItemsetsCell, testing::ValuesIn(CellTest::cells("itemsets")),
                         CellTest::name);

class TunedItemsets : public CellTest {
 protected:
  /// For each kind, the reference's answer at any thread count.
  static void expect_reference(const std::vector<Itemset>& baskets, u32 min_count,
                               u32 max_length = no_item) {
    for (const Kind kind : kinds) {
      SCOPED_TRACE(static_cast<int>(kind));
      const ItemsetsCase given{baskets, {min_count, max_length, kind}};
      const auto answer = given.count(GetParam(), 1);
      EXPECT_GT(answer.count, 0U);
      EXPECT_EQ(given.count(GetParam(), 5, 0), answer);
    }
  }
};
INSTANTIATE_TEST_SUITE_P(Every, TunedItemsets,
                         testing::ValuesIn(CellTest::cells("itemsets", "tuned")), CellTest::name);

TEST_P(ItemsetsCell, MatchesBruteForceSetForSet) {
  for (u64 seed = 0; seed < 45; ++seed) {
    const Random random(seed, 1);
    const size_t n = std::array{1U, 5U, 33U, 64U, 129U, 700U, 5000U}[seed % 7];
    const auto items = static_cast<u32>(1 + random.below(0, 11));
    ItemsetsCase given{
        random_baskets(n, items, 1.1 * random.unit(1), random.unit(2), seed),
        {static_cast<u32>(1 + random.below(3, 1 + (n >> random.below(4, 8)))),
         seed % 4 == 0 ? static_cast<u32>(1 + random.below(5, 4)) : no_item, kinds.at(seed % 3)}};
    for (Itemset& basket : given.baskets) {  // A perfect extension of item 0.
      if (!basket.empty() && basket[0] == 0) basket.push_back(items);
    }
    SCOPED_TRACE(fmt::format("seed {}", seed));
    const Itemsets expected = given.brute_force();
    const int threads = 1 + static_cast<int>(seed % 2);
    EXPECT_EQ(given.list(GetParam(), threads), expected);
    EXPECT_EQ(given.count(GetParam(), threads).count, expected.size());
  }
}

TEST_P(ItemsetsCell, FindsNothingInEmptyBasketsOrAboveEverySupport) {
  for (const Kind kind : kinds) {
    EXPECT_EQ((ItemsetsCase{{{}, {}}, {1, no_item, kind}}.count(GetParam(), 2).count), 0U);
    EXPECT_EQ((ItemsetsCase{{{0, 1}, {0}}, {3, no_item, kind}}.count(GetParam(), 2).count), 0U);
  }
}

TEST(ItemsetsVerifier, FailsAWrongAnswer) {
  using itemsets::Answer, itemsets::Evidence;
  const CellFile cell = best_cell(find_cells(), "itemsets", "cpu", "tuned").value_or(CellFile{});
  const ItemsetsCase given{random_baskets(300, 14, 0.8, 0.3, 5), {30}};
  const auto status = [&](u64 steps, const ItemsetsCase::Tamper& tamper) {
    return given.judge(cell, 1, steps, tamper).status;
  };
  EXPECT_EQ(status(0, [](Answer&, Evidence&) {}), Status::exact);
  EXPECT_EQ(status(0, [](Answer& a, Evidence& e) { a = {}, e = {}; }), Status::failed);
  EXPECT_EQ(status(0, [](Answer& a, Evidence&) { a = {~u64{0}, ~u64{0}, 0}; }), Status::failed);
  EXPECT_EQ(status(0, [](Answer&, Evidence& e) { e[2][0] = 0; }), Status::failed);
  EXPECT_EQ(status(0, [](Answer&, Evidence& e) { ++e[1][1]; }), Status::failed);
  EXPECT_EQ(status(0, [](Answer&, Evidence& e) { e[0].back() = 30; }), Status::failed);
  EXPECT_EQ(status(~u64{0}, [](Answer& a, Evidence&) { --a.count; }), Status::failed);
  EXPECT_EQ(status(~u64{0}, [](Answer& a, Evidence&) { ++a.hash; }), Status::failed);
}

TEST_P(TunedItemsets, MinesSparseBaskets) {
  expect_reference(random_baskets(3000, 900, 0.012, 0, 1), 2);
}

TEST_P(TunedItemsets, MinesSparseBasketsBelowCommonItems) {
  std::vector<Itemset> baskets = random_baskets(4000, 1500, 0.003, 0.001, 2);
  for (size_t i = 0; i < baskets.size(); ++i) {
    for (u32 bit = 0; bit < 2; ++bit) {
      if (((i >> bit) & 1) != 0) baskets[i].push_back(1500 + bit);
    }
    for (u32 item = 0; item < 150 && i < 2; ++item)
      baskets[i].push_back(static_cast<u32>(2000 + item + (i * 150)));
  }
  expect_reference(baskets, 3);
}

TEST_P(TunedItemsets, MinesDenseBaskets) {
  expect_reference(random_baskets(150, 20, 0.9, 0.3, 3), 20);
  expect_reference(random_baskets(150, 20, 0.9, 0.3, 3), 20, 6);
}

TEST_P(TunedItemsets, CountsManyBasketsAsAFewTimesOver) {
  constexpr u32 copies = 1500;
  const std::vector<Itemset> few = random_baskets(201, 40, 0.6, 0, 4);
  std::vector<Itemset> many;
  for (u32 copy = 0; copy < copies; ++copy) many.append_range(few);
  for (const Kind kind : {Kind::all, Kind::closed}) {
    const auto small = ItemsetsCase{few, {20, no_item, kind}}.count(GetParam(), 1);
    const auto large = ItemsetsCase{many, {20 * copies, no_item, kind}}.count(GetParam(), 3, 0);
    EXPECT_EQ(large,
              (itemsets::Answer{small.count, small.support_sum * copies, small.hash * copies}));
  }
}

TEST_P(TunedItemsets, MinesManyFrequentItems) {
  constexpr u32 pairs = 33'000;  // More items than 16 bits can number.

  std::vector<Itemset> baskets(2 * pairs);
  for (u32 i = 0; i < 2 * pairs; ++i)
    baskets[i] = {i % pairs, pairs + (i % pairs), (2 * pairs) + (i % 2)};
  EXPECT_EQ((ItemsetsCase{baskets, {2}}.count(GetParam(), 2, 0).count), (6 * pairs) + 2);
  EXPECT_EQ((ItemsetsCase{baskets, {2, no_item, Kind::maximal}}.count(GetParam(), 2, 0).count),
            pairs);
}

}  // namespace
}  // namespace assay::test
