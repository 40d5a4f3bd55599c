#include "algorithms/kmeans/reference.hpp"

#include <algorithm>
#include <utility>

#include "algorithms/expansion.hpp"
#include "algorithms/team.hpp"
#include "datasets/base/multiversion.hpp"

namespace assay::kmeans {
namespace {

/// Below this many operations, starting threads costs more than it saves.
constexpr size_t parallel_work = size_t{1} << 18;

constexpr size_t assigned_together = 32;

/// Centroids come in order, so a tie stays with the lowest index.
template <class T>
void assign_rows(const Input<T>& input, const double* centroids, std::span<const u32> rows,
                 Nearest* found) {
  std::array<double, assigned_together> distances{};
  std::array<double, assigned_together> least{};
  std::array<u64, assigned_together> labels{};
  least.fill(HUGE_VAL);
  for (size_t c = 0; c < input.k; ++c) {
    for (size_t i = 0; i < rows.size(); ++i) {
      distances[i] =
          distance(input.points + (rows[i] * input.dims), centroids + (c * input.dims), input.dims);
    }
#pragma omp simd
    for (size_t i = 0; i < assigned_together; ++i) {
      labels[i] = distances[i] < least[i] ? c : labels[i];
      least[i] = lesser(least[i], distances[i]);
    }
  }
  for (size_t i = 0; i < rows.size(); ++i) found[i] = {least[i], static_cast<u32>(labels[i])};
}

/// The exact column sums of `rows`. Two doubles a column take nearly all of it.
template <class T>
std::vector<Expansion> sum_rows(const Input<T>& input, std::span<const u32> rows) {
  constexpr size_t ahead = 16;
  const size_t dims = input.dims;
  std::vector<Expansion> sums(dims);
  std::vector<double> high(dims);
  std::vector<double> low(dims);
  std::vector<double> rest(dims);
  for (size_t i = 0; i < rows.size(); ++i) {
    __builtin_prefetch(input.points + (rows[std::min(i + ahead, rows.size() - 1)] * dims));
    const T* x = input.points + (rows[i] * dims);
    u64 spilled = 0;
#pragma omp simd reduction(| : spilled)
    for (size_t j = 0; j < dims; ++j) {
      rest[j] = add_returning_error(low[j], add_returning_error(high[j], x[j]));
      spilled |= bits_as<u64>(rest[j]) << 1;
    }
    for (size_t j = 0; spilled != 0 && j < dims; ++j) sums[j].add(rest[j]);
  }
  for (size_t j = 0; j < dims; ++j) {
    sums[j].add(low[j]);
    sums[j].add(high[j]);
  }
  return sums;
}

template <class T>
Expansion sum_distances(const Input<T>& input, const u32* labels, const double* centroids,
                        Range rows) {
  double high = 0;
  double low = 0;  // The terms are not negative, so this loses under 2^-70 of the total.
  for (size_t i = rows.begin; i < rows.end; ++i) {
    low += add_returning_error(high, distance(input.points + (i * input.dims),
                                              centroids + (labels[i] * input.dims), input.dims));
  }
  Expansion sum;
  sum.add(low);
  sum.add(high);
  return sum;
}

/// Row numbers sorted by label, and where each label's begin.
struct Members {
  Members(const u32* labels, size_t n, size_t k) : rows(n), starts(k + 1) {
    const size_t parts = std::clamp<size_t>(n / std::max(k, parallel_work), 1, 16);
    std::vector<std::vector<size_t>> next(parts, std::vector<size_t>(k));
    const auto each_row = [&](auto visit) {
#pragma omp parallel for if (parts > 1)
      for (size_t part = 0; part < parts; ++part) {
        const auto [begin, end] = share(n, part, parts);
        for (size_t i = begin; i < end; ++i) visit(next[part][labels[i]], i);
      }
    };
    each_row([](size_t& count, size_t) { ++count; });
    size_t at = 0;
    for (size_t c = 0; c < k; ++c) {
      for (auto& part : next) at += std::exchange(part[c], at);
      starts[c + 1] = at;
    }
    each_row([&](size_t& place, size_t i) { rows[place++] = static_cast<u32>(i); });
  }

  [[nodiscard]] std::span<const u32> of(size_t label) const {
    return std::span(rows).subspan(starts[label], starts[label + 1] - starts[label]);
  }

  std::vector<u32> rows;
  std::vector<size_t> starts;
};

}  // namespace

template <class T>
std::vector<Nearest> Reference<T>::assign(const double* centroids,
                                          std::span<const u32> rows) const {
  constexpr size_t block = assigned_together;
  std::vector<Nearest> found(rows.size());
#pragma omp parallel for schedule(guided) if (rows.size() * input.k * input.dims > parallel_work)
  for (size_t i = 0; i < rows.size(); i += block) {
    multiversion([&] {
      assign_rows(input, centroids, rows.subspan(i, std::min(block, rows.size() - i)), &found[i]);
    });
  }
  return found;
}

template <class T>
std::vector<double> Reference<T>::means(const u32* labels, const double* previous) const {
  const Members members(labels, input.n, input.k);
  std::vector<double> result(previous, previous + (input.k * input.dims));
  std::vector<i64> counts(input.k);
  for (size_t c = 0; c < input.k; ++c) counts[c] = std::ssize(members.of(c));
  ranks->sum(counts);
  const auto batch = greater<size_t>(64, (size_t{1} << 16) / input.dims);
  for (size_t first = 0; first < input.k; first += batch) {
    const size_t end = lesser(first + batch, input.k);
    std::vector<Expansion> sums((end - first) * input.dims);
#pragma omp parallel for schedule(dynamic) if (input.n * input.dims > parallel_work)
    for (size_t c = first; c < end; ++c) {
      const std::span<const u32> rows = members.of(c);
      std::ranges::move(multiversion([&] { return sum_rows(input, rows); }),
                        &sums[(c - first) * input.dims]);
    }
    Expansion::merge(sums, *ranks);
#pragma omp parallel for if (sums.size() > 4096)
    for (size_t at = 0; at < sums.size(); ++at) {
      const auto count = static_cast<double>(counts[first + (at / input.dims)]);
      if (count > 0) result[(first * input.dims) + at] = sums[at].divided_by(count);
    }
  }
  return result;
}

template <class T>
double Reference<T>::inertia(const u32* labels, const double* centroids) const {
  constexpr size_t block = size_t{1} << 16;
  Expansion total;
#pragma omp parallel for if (input.n > block)
  for (size_t i = 0; i < input.n; i += block) {
    const Expansion part = multiversion(
        [&] { return sum_distances(input, labels, centroids, {i, lesser(i + block, input.n)}); });
#pragma omp critical
    total.add(part);
  }
  Expansion::merge({&total, 1}, *ranks);
  return total.divided_by(1);
}

template struct Reference<float>;
template struct Reference<double>;

}  // namespace assay::kmeans
