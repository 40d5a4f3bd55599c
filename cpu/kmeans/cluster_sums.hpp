// Exact sums for each cluster, kept up to date from the points that moved.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "algorithms/kmeans/fixed_point.hpp"
#include "algorithms/kmeans/problem.hpp"
#include "algorithms/team.hpp"
#include "cpu/buffer.hpp"
#include "cpu/simd.hpp"

namespace assay::kmeans {

/// While the table is small, each thread has its own and takes a run of rows. A large table is
/// shared: each thread looks at every row, and takes the clusters that it owns.
template <class T>
class ClusterSums {
 public:
  ClusterSums(const Input<T>& input, const Grid& grid, int threads, const Ranks& ranks)
      : input_(input),
        ranks_(&ranks),
        grid_(grid),
        threads_(threads),
        sums_(static_cast<size_t>(grid.limbs) * input.dims),
        row_size_(round_up(sums_ + 2, 8)),
        table_size_(input.k * row_size_),
        tables_(table_size_ * sizeof(i64) <= largest_private ? static_cast<size_t>(threads) : 1),
        cells_(tables_ * table_size_, threads),
        totals_(ranks.count > 1 ? table_size_ : 0) {}

  /// Moves each point from its label in `from` to that in `to`. True if any differ.
  bool move(const u32* from, const u32* to) {
    const auto parts = static_cast<size_t>(threads_);
    bool moved = false;
#pragma omp parallel for num_threads(threads_) reduction(|| : moved)
    for (size_t part = 0; part < parts; ++part) {
      const Range all_rows{0, input_.n};
      const Range all_clusters{0, input_.k};
      const bool any = tables_ == 1
                           ? move_rows(from, to, all_rows, share(input_.k, part, parts), 0)
                           : move_rows(from, to, share(input_.n, part, parts), all_clusters, part);
      moved = moved || any;
    }
    return moved;
  }

  /// Sets the centroid of each cluster that changed and is not empty.
  void take_means(double* centroids) {
    if (totals_.empty()) {
      for_each_cluster([&](size_t c) { take_mean(fold(c), centroids + (c * input_.dims)); });
      return;
    }
    for_each_cluster([&](size_t c) {
      i64* row = fold(c);
      std::copy_n(row, row_size_, &totals_[c * row_size_]);
      row[sums_ + 1] = 0;
    });
    ranks_->sum(totals_);
    for_each_cluster(
        [&](size_t c) { take_mean(&totals_[c * row_size_], centroids + (c * input_.dims)); });
  }

 private:
  static constexpr size_t largest_private = size_t{4} << 20;

  template <class Body>
  void for_each_cluster(Body body) const {
#pragma omp parallel for schedule(guided) num_threads(threads_) if (input_.k * sums_ > 256)
    for (size_t c = 0; c < input_.k; ++c) body(c);
  }

  /// Moves the other threads' sums of a cluster into its row of the first table.
  i64* fold(size_t c) {
    i64* row = &cells_[c * row_size_];
    for (size_t table = 1; table < tables_; ++table) {
      i64* other = row + (table * table_size_);
      if (other[sums_ + 1] == 0) continue;
      for (size_t at = 0; at < row_size_; ++at) row[at] += std::exchange(other[at], 0);
    }
    return row;
  }

  void take_mean(i64* row, double* centroid) const {
    const auto count = static_cast<u64>(row[sums_]);
    if (std::exchange(row[sums_ + 1], 0) == 0 || count == 0) return;
    for (size_t j = 0; j < input_.dims; ++j)
      centroid[j] = mean_of(row + j, input_.dims, grid_, count);
  }

  /// Lists the rows whose labels differ, and returns how many there are.
  static size_t find_movers(const u32* from, const u32* to, Range rows, u32* movers) {
    size_t count = 0;
    size_t i = rows.begin;
    for (; i + 64 <= rows.end; i += 64) {
      u64 differ = 0;
      for (size_t v = 0; v < 64; v += cpu::lanes) {
        differ |= cpu::nonzero_lanes(cpu::load<cpu::Ints>(from + i + v) ^
                                     cpu::load<cpu::Ints>(to + i + v))
                  << v;
      }
      for_each_bit(differ, [&](size_t bit) { movers[count++] = static_cast<u32>(i + bit); });
    }
    for (; i < rows.end; ++i) {
      if (from[i] != to[i]) movers[count++] = static_cast<u32>(i);
    }
    return count;
  }

  bool move_rows(const u32* from, const u32* to, Range rows, Range clusters, size_t table) {
    constexpr size_t batch = 4096;
    const size_t dims = input_.dims;
    const size_t ahead = std::clamp<size_t>(512 / dims, 1, 24);
    const auto owns = [=](u32 c) { return c - clusters.begin < clusters.end - clusters.begin; };
    std::vector<double> rest(dims);
    std::vector<i64> ignored(row_size_);  // Stands in for no cluster, and for other threads' ones.
    const auto row_of = [&](u32 c) {
      return owns(c) ? &cells_[(table * table_size_) + (c * row_size_)] : ignored.data();
    };
    std::array<u32, batch> movers;  // NOLINT(*-member-init): filled before it is read
    bool any = false;
    for (size_t first = rows.begin; first < rows.end; first += batch) {
      u32* end = movers.data() +
                 find_movers(from, to, {first, lesser(first + batch, rows.end)}, movers.data());
      any = any || end != movers.data();
      if (clusters.end - clusters.begin < input_.k) {
        end = std::remove_if(movers.data(), end,
                             [&](u32 i) { return !owns(from[i]) && !owns(to[i]); });
      }
      const auto count = static_cast<size_t>(end - movers.data());
      for (size_t at = 0; at < count + ahead; ++at) {
        if (at < count) cpu::prefetch(input_.point(movers[at]), dims);
        if (at < ahead) continue;
        const size_t i = movers[at - ahead];
        carry(input_.point(i), row_of(from[i]), row_of(to[i]), rest.data());
      }
    }
    return any;
  }

  /// A row is a cluster's sums, limb by limb, then its count, then how often it has changed.
  void carry(const T* x, i64* from, i64* to, double* rest) const {
    const size_t dims = input_.dims;
    const auto carry_limb = [&](const auto* values, int limb) {
      const double rounder = rounder_for(grid_, limb);
      const size_t first = static_cast<size_t>(limb) * dims;
      u64 left = 0;
      const auto carry_digit = [&](size_t j, u64& bits) {
        double value = values[j];
        const i64 digit = peel_digit(value, rounder);
        from[first + j] -= digit;
        to[first + j] += digit;
        rest[j] = value;
        bits |= bits_as<u64>(value);
      };
      if (dims < 4) {  // Setting a vector loop up would cost more.
        for (size_t j = 0; j < dims; ++j) carry_digit(j, left);
      } else {
#pragma omp simd reduction(| : left)
        for (size_t j = 0; j < dims; ++j) carry_digit(j, left);
      }
      return (left << 1) != 0;
    };
    int limb = grid_.limbs - 1;
    for (bool more = carry_limb(x, limb); more && limb > 0;) more = carry_limb(rest, --limb);
    --from[sums_], ++from[sums_ + 1];
    ++to[sums_], ++to[sums_ + 1];
  }

  Input<T> input_;
  const Ranks* ranks_;
  Grid grid_;
  int threads_;
  size_t sums_;
  size_t row_size_;
  size_t table_size_;
  size_t tables_;
  cpu::Buffer<i64> cells_;
  std::vector<i64> totals_;  ///< Of all ranks, if there are others.
};

}  // namespace assay::kmeans
