// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each step draws a few candidate rows, with
// odds in proportion to their squared distance from the seeds so far, and keeps the one that
// lowers the sum of those distances most.
//
// A step tries all candidates in one pass, one to a SIMD lane. The triangle inequality skips the
// rows that no candidate can win. Sums are by blocks of rows, so no split of the work changes them.
#include "algorithms/kmeans/seeding.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/team.hpp"
#include "datasets/base/multiversion.hpp"
#include "datasets/base/random.hpp"

namespace assay::kmeans {
namespace {

constexpr size_t trials = 8;
constexpr size_t block_rows = share_rows;
constexpr u64 seeding_stream = 100;

/// One value for each candidate.
struct alignas(64) Lanes : std::array<double, trials> {};

/// Rows that are tried together, to share loads and hide the latency of an add.
constexpr size_t batch = 4;
template <class T>
using Batch = std::array<const T*, batch>;

/// The squared distances from `rows` to the candidates, whose coordinates are `columns`. It fetches
/// the rows `ahead` meanwhile.
template <class T>
inline std::array<Lanes, batch> distances_to(const Batch<T>& rows, const Batch<T>& ahead,
                                             std::span<const Lanes> columns) {
  std::array<Lanes, batch> sums{};
  const auto add = [&](size_t j, auto value_of) {
#pragma GCC unroll 4
    for (size_t r = 0; r < batch; ++r) {
      const double x = value_of(r);
#pragma omp simd
      for (size_t t = 0; t < trials; ++t) sums[r][t] = add_square(sums[r][t], x, columns[j][t]);
    }
  };
  size_t j = 0;
  // Widening many values at once is far quicker than one by one.
  for (constexpr size_t run = 16; j + run <= columns.size(); j += run) {
    std::array<std::array<double, run>, batch> wide;  // NOLINT(*-member-init): filled next
    for (size_t r = 0; r < batch; ++r) {
      for (size_t i = 0; i < run; i += 64 / sizeof(T)) __builtin_prefetch(ahead[r] + j + i);
#pragma omp simd
      for (size_t i = 0; i < run; ++i) wide[r][i] = rows[r][j + i];
    }
#pragma GCC unroll 2
    for (size_t i = 0; i < run; ++i) add(j + i, [&](size_t r) { return wide[r][i]; });
  }
  for (const T* row : ahead) __builtin_prefetch(row + columns.size() - 1);
  for (; j < columns.size(); ++j) add(j, [&](size_t r) { return rows[r][j]; });
  return sums;
}

template <class T>
class Seeder {
 public:
  Seeder(const Points& points, u64 seed, const Ranks& ranks)
      : points_(&points),
        ranks_(&ranks),
        values_(points.values.as<T>().data()),
        n_(points.n),
        dims_(points.dims),
        random_(seed, seeding_stream),
        closest_(n_, HUGE_VAL),
        owner_(n_),
        nearer_(round_up(n_, block_rows)),
        gains_(ceil_div(n_, block_rows)),
        sums_(gains_.size()),
        columns_(dims_) {}

  std::vector<double> run(size_t k, Progress& progress) {
    progress.total = k;
    std::array<size_t, trials> candidates{};
    candidates.fill(random_.below(0, points_->whole));
    while (true) {
      keep_best(points_->fetch_rows(candidates, *ranks_));
      progress.done = found_;
      if (found_ == k) return seeds_;
      std::array<i64, trials> drawn{};
      for (size_t t = 0; t < trials; ++t)
        drawn.at(t) = static_cast<i64>(draw(random_.unit((found_ * trials) + t)));
      ranks_->sum(drawn);
      std::ranges::copy(drawn, candidates.begin());
    }
  }

 private:
  [[nodiscard]] const T* row(size_t i) const { return values_ + (i * dims_); }
  [[nodiscard]] Range rows_of(size_t block) const {
    return {block * block_rows, std::min(n_, (block + 1) * block_rows)};
  }

  [[nodiscard]] const double* seed(size_t s) const { return &seeds_[s * dims_]; }

  void keep_best(const std::vector<double>& candidates) {
    for (size_t t = 0; t < trials; ++t) {
      for (size_t j = 0; j < dims_; ++j) columns_[j][t] = candidates[(t * dims_) + j];
    }
    multiversion([&] { find_safe_radii(); });
    for_each_block([&](size_t block) { multiversion([&] { try_candidates(block); }); });
    Lanes totals{};
    for (const Lanes& gain : ranks_->gather<Lanes>(gains_)) {
      for (size_t t = 0; t < trials; ++t) totals[t] += gain[t];
    }
    const auto winner = static_cast<size_t>(std::ranges::max_element(totals) - totals.begin());
    std::copy_n(&candidates[winner * dims_], dims_, std::back_inserter(seeds_));
    for_each_block([&](size_t block) { multiversion([&] { settle(block, winner); }); });
    ++found_;
    cumulative_ = ranks_->gather<double>(sums_);
    std::partial_sum(cumulative_.begin(), cumulative_.end(), cumulative_.begin());
  }

  template <class Body>
  void for_each_block(Body body) const {
#pragma omp parallel for schedule(guided) if (n_ * (dims_ + trials) > 1 << 17)
    for (size_t block = 0; block < sums_.size(); ++block) body(block);
  }

  /// A row within half the distance from its seed to every candidate stays with its seed.
  void find_safe_radii() {
    safe_.assign(found_ + batch, 0);
    for (size_t s = 0; s < found_; s += batch) {
      Batch<double> seeds{};
      for (size_t r = 0; r < batch; ++r) seeds[r] = seed(lesser(s + r, found_ - 1));
      const auto distances = distances_to(seeds, seeds, columns_);
      for (size_t r = 0; r < batch; ++r) safe_[s + r] = std::ranges::min(distances[r]) / 4;
    }
  }

  void try_candidates(size_t block) {
    const auto [begin, end] = rows_of(block);
    std::array<u32, block_rows> open;  // NOLINT(*-member-init): filled before it is read
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = begin; i < end; ++i) {
      open[count] = static_cast<u32>(i);
      count += closest_[i] > safe_[owner_[i]] ? 1 : 0;
    }
    const auto batch_at = [&](size_t at) {
      Batch<T> rows{};
      for (size_t r = 0; r < batch; ++r) rows[r] = row(open[lesser(at + r, count - 1)]);
      return rows;
    };
    const size_t lead = batch * std::clamp<size_t>(256 / dims_, 1, 8);
    Lanes gain{};
    for (size_t at = 0; at < count; at += batch) {
      const auto distances = distances_to(batch_at(at), batch_at(at + lead), columns_);
      for (size_t r = 0; r < batch && at + r < count; ++r) {
        const double closest = closest_[open[at + r]];
        u64 nearer = 0;
#pragma omp simd reduction(| : nearer)
        for (size_t t = 0; t < trials; ++t) {
          nearer |= static_cast<u64>(distances[r][t] < closest) << t;
          gain[t] += closest - lesser(closest, distances[r][t]);
        }
        nearer_[open[at + r]] = static_cast<u8>(nearer);
      }
    }
    gains_[block] = gain;
  }

  /// Gives the newest seed the rows that it won.
  void settle(size_t block, size_t winner) {
    const auto [begin, end] = rows_of(block);
    std::array<u32, block_rows> won;  // NOLINT(*-member-init): filled before it is read
    size_t count = 0;
    for (size_t first = begin; first < end; first += sizeof(u64)) {
      u64 eight = 0;
      std::memcpy(&eight, &nearer_[first], sizeof eight);
      for_each_bit((eight >> winner) & (~u64{0} / 0xff), [&](size_t bit) {
        won[count] = static_cast<u32>(first + (bit / 8));
        __builtin_prefetch(row(won[count++]));
      });
    }
    std::fill_n(&nearer_[begin], block_rows, 0);
    if (count == 0) return;
    for (const u32 i : std::span(won).first(count)) {
      closest_[i] = distance(row(i), seed(found_), dims_);
      owner_[i] = static_cast<u32>(found_);
    }
    Lanes sums{};
    size_t i = begin;
    for (; i + trials <= end; i += trials) {
#pragma omp simd
      for (size_t t = 0; t < trials; ++t) sums[t] += closest_[i + t];
    }
    sums_[block] = std::accumulate(&closest_[begin] + (i - begin), &closest_[begin] + (end - begin),
                                   std::accumulate(sums.begin(), sums.end(), 0.0));
  }

  /// The row at `fraction` of the way through the sum of squared distances; 0 if another rank has
  /// it.
  [[nodiscard]] size_t draw(double fraction) const {
    double target = fraction * cumulative_.back();
    const auto found = std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, target);
    const size_t block =
        static_cast<size_t>(found - cumulative_.begin()) - (points_->first / block_rows);
    if (block >= sums_.size()) return 0;
    if (found != cumulative_.begin()) target -= found[-1];
    auto [i, end] = rows_of(block);
    for (; i + 1 < end && target >= closest_[i]; ++i) target -= closest_[i];
    return points_->first + i;
  }

  const Points* points_;
  const Ranks* ranks_;
  const T* values_;
  size_t n_;
  size_t dims_;
  Random random_;
  std::vector<double> closest_;     ///< Each row's squared distance to its seed.
  std::vector<u32> owner_;          ///< That seed.
  std::vector<u8> nearer_;          ///< Which of the last candidates were nearer still.
  std::vector<Lanes> gains_;        ///< By how much each candidate would lower each block's sum.
  std::vector<double> sums_;        ///< Of each block's `closest_`.
  std::vector<double> cumulative_;  ///< The running total of those, over all ranks.
  std::vector<Lanes> columns_;
  std::vector<double> safe_;
  std::vector<double> seeds_;
  size_t found_ = 0;
};

}  // namespace

std::vector<double> greedy_seeds(const Points& points, size_t k, u64 seed, Progress& progress,
                                 const Ranks& ranks) {
  return with_type(points.dtype,
                   [&]<class T>(T) { return Seeder<T>(points, seed, ranks).run(k, progress); });
}

}  // namespace assay::kmeans
