#include "tests/support/itemsets_case.hpp"

#include <sstream>

#include "algorithms/itemsets/labels.hpp"
#include "algorithms/itemsets/verify.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/random.hpp"

namespace assay::test {
namespace {

using namespace itemsets;

std::vector<std::string> names_in(const ItemsetsCase& given) {
  std::vector<std::string> names;
  for (const Itemset& basket : given.baskets) {
    for (const u32 item : basket) {
      while (names.size() <= item) names.push_back(std::to_string(names.size()));
    }
  }
  return names;
}

/// A case as a cell's inputs.
struct Packed {
  explicit Packed(const ItemsetsCase& given)
      : names(names_in(given)), facts(facts_of(names)), labels(names, false) {
    for (const Itemset& basket : given.baskets) {
      entries.insert(entries.end(), basket.rbegin(), basket.rend());
      starts.push_back(static_cast<u32>(entries.size()));
    }
    static_cast<Query&>(problem) = given.query;
    problem.n = static_cast<u32>(given.baskets.size());
    problem.items = static_cast<u32>(names.size());
    views = {std::as_bytes(std::span(&problem, 1)),
             std::as_bytes(std::span(starts)),
             std::as_bytes(std::span(entries)),
             facts.bytes(),
             labels.starts.bytes(),
             labels.text.bytes()};
  }

  std::vector<std::string> names;
  SharedMemory facts;
  Labels labels;
  Problem problem;
  std::vector<u32> starts{0};
  std::vector<u32> entries;
  std::vector<ConstBytes> views;
};

}  // namespace

Itemsets ItemsetsCase::brute_force() const {
  const size_t items = names_in(*this).size();
  std::vector<u32> supports(size_t{1} << items);
  for (const Itemset& basket : baskets) {
    u32 bits = 0;
    for (const u32 item : basket) bits |= 1U << item;
    for_each_subset(bits, [&](u32 set) { ++supports[set]; });
  }
  Itemsets found;
  for (u32 set = 1; set < supports.size(); ++set) {
    Itemset members;
    u32 best = 0;
    for (u32 item = 0; item < items; ++item) {
      if (((set >> item) & 1) != 0) {
        members.push_back(item);
      } else {
        best = std::max(best, supports[set | (1U << item)]);
      }
    }
    if (supports[set] < query.min_count || members.size() > query.max_length) continue;
    if (query.kind == Kind::closed && best == supports[set]) continue;
    if (query.kind == Kind::maximal && best >= query.min_count) continue;
    found[members] = supports[set];
  }
  return found;
}

Verdict ItemsetsCase::judge(const CellFile& cell, int threads, u64 steps,
                            const Tamper& tamper) const {
  Packed packed(*this);
  const Sample sample(Input(packed.views), 1);
  sample.publish(packed.problem, packed.facts.as<Item>());
  Evidence evidence{};
  const auto bytes = run_cell(cell, packed.views, sizeof(Answer),
                              std::as_writable_bytes(std::span(evidence)), threads);
  Answer answer = *reinterpret_cast<const Answer*>(bytes.data());
  tamper(answer, evidence);
  return verify(Input(packed.views), sample, answer, evidence, steps);
}

Answer ItemsetsCase::count(const CellFile& cell, int threads, u64 steps) const {
  Answer answer;
  const Verdict verdict =
      judge(cell, threads, steps, [&](Answer& given, Evidence&) { answer = given; });
  EXPECT_EQ(verdict.status, Status::exact) << verdict.reason;
  return answer;
}

Itemsets ItemsetsCase::list(const CellFile& cell, int threads) const {
  const Packed packed(*this);
  const Scratch scratch;
  AtomicFile file(scratch.path("sets"));
  Progress progress;
  const auto made =
      load_module(cell.module).make_cell({packed.views, threads, 0, &progress, file.descriptor()});
  made->upload();
  made->compute({});
  file.commit();

  Itemsets found;
  std::istringstream text(read_file(scratch.path("sets")));
  Itemset set;
  for (std::string word; text >> word;) {
    if (word[0] != '(') {
      set.push_back(static_cast<u32>(std::stoul(word)));
      continue;
    }
    std::ranges::sort(set);
    EXPECT_TRUE(found.emplace(std::exchange(set, {}), std::stoul(word.substr(1))).second);
  }
  return found;
}

std::vector<Itemset> random_baskets(size_t n, u32 items, double first, double last, u64 seed) {
  const Random random(seed, 0);
  std::vector<Itemset> baskets(n);
  for (u32 item = 0; item < items; ++item) {
    const double chance = first + ((last - first) * item / items);
    for (size_t i = 0; i < n; ++i) {
      if (random.unit((i * items) + item) < chance) baskets[i].push_back(item);
    }
  }
  return baskets;
}

}  // namespace assay::test
