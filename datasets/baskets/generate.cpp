#include "datasets/baskets/generate.hpp"

#include <omp.h>

#include <algorithm>
#include <utility>

#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/random.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/baskets/distributions.hpp"
#include "datasets/baskets/store.hpp"

namespace assay {
namespace {

enum Stream : u8 { item_weights, pattern_weights, corruptions, pattern_items, basket_seeds };

/// Patterns are padded to a multiple of this, so that most take one turn of a loop.
constexpr size_t lanes = 8;
constexpr const char* generated_name = "the generated baskets";

/// The draws of one stream, in turn.
struct Draws {
  Draws(u64 seed, u64 stream) : random(seed, stream) {}

  Random random;
  u64 count = 0;

  u64 bits() { return random.bits(count++); }
  double unit() { return random.unit(count++); }
  u64 below(u64 bound) { return random.below(count++, bound); }
};

WeightedChoice exponential_choice(size_t count, const Random& random) {
  std::vector<double> weights(count);
  for (size_t i = 0; i < count; ++i) weights[i] = exponential(random.unit(i)) + 1e-12;
  return WeightedChoice(std::move(weights));
}

/// Marks and returns `item` if it is not yet `held`, or else the next that is not.
u32 hold_next_free(u32 item, std::vector<u8>& held) {
  while (held[item] != 0) item = item + 1 == held.size() ? 0 : item + 1;
  held[item] = 1;
  return item;
}

class Quest {
 public:
  Quest(const QuestModel& model, u64 seed)
      : seeds_(seed, basket_seeds),
        item_(exponential_choice(model.items, Random(seed, item_weights))),
        pattern_(exponential_choice(model.patterns, Random(seed, pattern_weights))),
        basket_size_(poisson_sizes(model.basket_size, model.items)) {
    make_patterns(model, seed);
  }

  /// `held` has a 0 for each item, before and after.
  void add_basket(size_t index, BasketBlock& block, std::vector<u8>& held) const {
    // So many patterns in a row with nothing new show that the pool has run out.
    constexpr size_t patience = 32;
    Draws draws(seeds_.bits(index), 0);
    size_t target = basket_size_(draws.bits());
    u32* const items = block.room(target + longest_);
    u8* const marks = held.data();
    size_t size = 0;
    // Drawn a turn ahead, so that the loop over its items learns its length early.
    Pattern next = patterns_[pattern_(draws.bits())];
    for (size_t idle = 0; size < target && idle < patience;) {
      const Pattern pattern = std::exchange(next, patterns_[pattern_(draws.bits())]);
      const size_t fresh = hold_corrupted(pattern, draws.bits(), marks, items + size);
      if (size + fresh > target && size > 0 && draws.below(2) == 0) {
        for (const u32 item : std::span(items + size, fresh)) marks[item] = 0;
        target = size;
        break;
      }
      size += fresh;
      idle = fresh == 0 ? idle + 1 : 0;
    }
    while (size < target) items[size++] = hold_next_free(item_(draws.bits()), held);
    for (const u32 item : std::span(items, size)) marks[item] = 0;
    block.end_basket(size);
  }

 private:
  struct Pattern {
    size_t begin;  ///< In `pool_` and `chances_`.
    u32 size;
  };

  void make_patterns(const QuestModel& model, u64 seed) {
    constexpr double deviation = 0.31622776601683794;  // The variance is 0.1.
    const WeightedChoice pattern_size =
        poisson_sizes(lesser(model.pattern_size, model.items), model.items);
    const Random corruption(seed, corruptions);
    Draws draws(seed, pattern_items);
    std::vector<u8> held(model.items);
    std::vector<u32> previous;
    for (size_t p = 0; p < model.patterns; ++p) {
      const u32 size = pattern_size(draws.bits());
      const auto share = static_cast<size_t>((size * exponential(draws.unit())) + 1) / 2;
      const size_t shared = std::min({share, size_t{size}, previous.size()});
      for (size_t i = 0; i < shared; ++i) {
        std::swap(previous[i], previous[i + draws.below(previous.size() - i)]);
        held[previous[i]] = 1;
      }
      previous.resize(shared);
      while (previous.size() < size) previous.push_back(hold_next_free(item_(draws.bits()), held));
      for (const u32 item : previous) held[item] = 0;
      const double level = std::clamp(0.5 + (deviation * corruption.bell(p)), 0.0, 1.0);
      patterns_.push_back({pool_.size(), size});
      pool_.append_range(previous);
      double chance = level;
      while (chances_.size() < pool_.size()) {
        chances_.push_back(static_cast<u32>(chance * 0xffffffffU));
        chance *= level;
      }
      pool_.resize(round_up(pool_.size(), lanes));
      chances_.resize(pool_.size());
      longest_ = greater(longest_, size_t{size});
    }
  }

  /// Drops some of `pattern`, marks and writes out the rest if not yet `held`, and counts those.
  size_t hold_corrupted(Pattern pattern, u64 bits, u8* held, u32* out) const {
    const u32* const chances = chances_.data() + pattern.begin;
    u64 lost = 0;
    for (size_t group = 0; group < pattern.size; group += lanes) {
      for (size_t k = 0; k < lanes; ++k)
        lost += static_cast<u32>(bits) < chances[group + k] ? 1U : 0U;
    }
    size_t count = 0;
    const u32* item = pool_.data() + pattern.begin;
    for (u64 left = pattern.size; left > 0; --left, ++item) {
      bits = (bits * 6364136223846793005ULL) + 1442695040888963407ULL;  // Knuth's MMIX generator.
      const u64 goes = (((bits >> 32) * left) >> 32) < lost ? 1 : 0;
      lost -= goes;
      const u32 candidate = *item;
      out[count] = candidate;
      const u8 before = held[candidate];
      held[candidate] = static_cast<u8>(before | (1 - goes));
      count += 1 - (goes | before);
    }
    return count;
  }

  Random seeds_;
  WeightedChoice item_;
  WeightedChoice pattern_;
  WeightedChoice basket_size_;
  std::vector<Pattern> patterns_;
  std::vector<u32> pool_;
  std::vector<u32>
      chances_;  ///< At a pattern's k-th place: the chance in 2^32 of losing k or more.
  size_t longest_ = 0;
};

void check(const QuestModel& model, size_t threads) {
  if (std::min({model.n, model.items, model.basket_size, model.pattern_size, model.patterns}) ==
      0) {
    fail(Exit::usage, "the numbers and sizes of baskets, items and patterns must be 1 or more");
  }
  if (model.basket_size > model.items) {
    fail(Exit::usage, "--basket-size {} is more than the {} of --items", model.basket_size,
         model.items);
  }
  if (greater(model.items, model.patterns) > max_basket_entries) {
    fail(Exit::limit, "there may be {} items or patterns at most", max_basket_entries);
  }
  const auto real = [](size_t count) { return static_cast<double>(count); };
  require_basket_entries(real(model.n) * real(model.basket_size + 1), generated_name);
  require_memory(
      (real(model.items) * real(48 + threads)) +
          (real(model.patterns) * 16 * real(lesser(model.pattern_size, model.items) + 6)),
      "the items and patterns");
}

}  // namespace

Baskets quest_baskets(const QuestModel& model, u64 seed) {
  const auto threads = static_cast<size_t>(omp_get_max_threads());
  check(model, threads);
  const Quest quest(model, seed);
  const size_t block_size = ceil_div(size_t{1} << 16, model.basket_size);
  const size_t wave = threads * 16;
  std::vector<std::vector<u8>> held(threads);
  std::vector<BasketBlock> making(wave);
  std::vector<BasketBlock> made(wave);
  BasketStore store(generated_name);
  const auto store_made = [&] {
    for (BasketBlock& block : made) store.take(block);
  };
  for (size_t first = 0; first < model.n; first += wave * block_size) {
    // One task stores the last wave of blocks while the others make this one.
    in_parallel(wave + 1, [&](size_t task) {
      if (task == 0) {
        store_made();
        return;
      }
      std::vector<u8>& marks = held[static_cast<size_t>(omp_get_thread_num())];
      marks.resize(model.items);
      // Blocks side by side share cache lines.
      BasketBlock block = std::move(making[task - 1]);
      const size_t end = lesser(model.n, first + (task * block_size));
      for (size_t i = first + ((task - 1) * block_size); i < end; ++i)
        quest.add_basket(i, block, marks);
      making[task - 1] = std::move(block);
    });
    std::swap(making, made);
  }
  store_made();
  Baskets baskets = store.finish();
  baskets.names.reserve(model.items);
  for (size_t item = 0; item < model.items; ++item) baskets.names.push_back(std::to_string(item));
  return baskets;
}

}  // namespace assay
