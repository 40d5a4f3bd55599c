// Greedy k-means++ (Arthur and Vassilvitskii, 2007): each step draws a few candidate rows, with
// odds in proportion to their squared distance from the seeds so far, and keeps the one that
// lowers the sum of those distances most.
//
// A step is one pass. It tries all candidates at once, one to a SIMD lane, and folds in the
// previous step's winner as it goes. The triangle inequality skips rows that no candidate can win.
#include "algorithms/kmeans/seeding.hpp"

#include <algorithm>
#include <array>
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

/// The squared distances from `x` to the candidates, whose coordinates are `columns`.
template <class T>
inline Lanes distances_to(const T* x, const std::vector<Lanes>& columns) {
  const auto add = [&](Lanes& sum, size_t j) {
#pragma omp simd
    for (size_t t = 0; t < trials; ++t) sum[t] = add_square(sum[t], x[j], columns[j][t]);
  };
  std::array<Lanes, 4> sums{};  // Four chains hide the latency of an add.
  size_t j = 0;
  for (; j + sums.size() <= columns.size(); j += sums.size()) {
#pragma GCC unroll 4
    for (size_t chain = 0; chain < 4; ++chain) add(sums[chain], j + chain);
  }
  for (; j < columns.size(); ++j) add(sums[0], j);
#pragma omp simd
  for (size_t t = 0; t < trials; ++t) sums[0][t] += sums[1][t] + (sums[2][t] + sums[3][t]);
  return sums[0];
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
        nearer_(n_),
        potentials_(ceil_div(n_, block_rows)),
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
    find_safe_radii();
#pragma omp parallel for schedule(guided) if (n_ * (dims_ + trials) > 1 << 17)
    for (size_t block = 0; block < potentials_.size(); ++block) try_candidates(block);

    const std::vector<Lanes> potentials = ranks_->gather<Lanes>(potentials_);
    Lanes totals{};
    cumulative_.clear();
    for (const Lanes& potential : potentials) {
      for (size_t t = 0; t < trials; ++t) totals[t] += potential[t];
    }
    winner_ = static_cast<size_t>(std::ranges::min_element(totals) - totals.begin());
    double sum = 0;
    for (const Lanes& potential : potentials) cumulative_.push_back(sum += potential[winner_]);
    std::copy_n(&candidates[winner_ * dims_], dims_, std::back_inserter(seeds_));
    ++found_;
  }

  /// A row within half the distance from its seed to every candidate stays with its seed.
  ASSAY_MULTIVERSION void find_safe_radii() {
    safe_.assign(std::max<size_t>(found_, 1), 0);
    for (size_t s = 0; s < found_; ++s) {
      safe_[s] = std::ranges::min(distances_to(seed(s), columns_)) / 4;
    }
  }

  /// Gives the latest seed the rows that it won.
  ASSAY_MULTIVERSION void settle(size_t block) {
    const auto [begin, end] = rows_of(block);
    std::array<u32, block_rows> won;  // NOLINT(*-member-init): filled before it is read
    size_t count = 0;
    for (size_t i = begin; i < end; ++i) {
      won[count] = static_cast<u32>(i);
      count += (nearer_[i] >> winner_) & 1U;
    }
    for (const u32 i : std::span(won).first(count)) {
      closest_[i] = distance(row(i), seed(found_ - 1), dims_);
      owner_[i] = static_cast<u32>(found_ - 1);
    }
    std::fill(&nearer_[begin], &nearer_[begin] + (end - begin), 0);
  }

  ASSAY_MULTIVERSION void try_candidates(size_t block) {
    settle(block);
    const auto [begin, end] = rows_of(block);
    std::array<u32, block_rows> open;  // NOLINT(*-member-init): filled before it is read
    size_t count = 0;
    double unchanged = 0;
    for (size_t i = begin; i < end; ++i) {
      const bool safe = closest_[i] <= safe_[owner_[i]];
      open[count] = static_cast<u32>(i);
      count += safe ? 0 : 1;
      unchanged += bits_as<double>(bits_as<u64>(closest_[i]) & -static_cast<u64>(safe));
    }
    Lanes potential{};
    potential.fill(unchanged);
    for (size_t at = 0; at < count; ++at) {
      __builtin_prefetch(row(open[std::min(at + 8, count - 1)]));
      const size_t i = open[at];
      const Lanes distances = distances_to(row(i), columns_);
      const double closest = closest_[i];
      u64 nearer = 0;
#pragma omp simd reduction(| : nearer)
      for (size_t t = 0; t < trials; ++t) {
        nearer |= static_cast<u64>(distances[t] < closest) << t;
        potential[t] += lesser(closest, distances[t]);
      }
      nearer_[i] = static_cast<u8>(nearer);
    }
    potentials_[block] = potential;
  }

  /// The row at `fraction` of the way through the sum of squared distances; 0 if another rank has
  /// it.
  size_t draw(double fraction) {
    double target = fraction * cumulative_.back();
    const auto found = std::upper_bound(cumulative_.begin(), cumulative_.end() - 1, target);
    const size_t block =
        static_cast<size_t>(found - cumulative_.begin()) - (points_->first / block_rows);
    if (block >= potentials_.size()) return 0;
    if (found != cumulative_.begin()) target -= found[-1];
    settle(block);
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
  std::vector<Lanes> potentials_;   ///< Each block's sum of `closest_`, were a candidate kept.
  std::vector<double> cumulative_;  ///< The running total of the winner's.
  std::vector<Lanes> columns_;
  std::vector<double> safe_;
  std::vector<double> seeds_;
  size_t found_ = 0;
  size_t winner_ = 0;
};

}  // namespace

std::vector<double> greedy_seeds(const Points& points, size_t k, u64 seed, Progress& progress,
                                 const Ranks& ranks) {
  return with_type(points.dtype,
                   [&]<class T>(T) { return Seeder<T>(points, seed, ranks).run(k, progress); });
}

}  // namespace assay::kmeans
