// The processes that share one job, as under mpirun. docs/ranks.md describes how they split it.
#pragma once

#include <algorithm>
#include <atomic>
#include <span>
#include <vector>

#include "datasets/base/portable.hpp"

namespace assay {

/// Every share of rows begins at a multiple of this, so that sums over blocks of rows do not depend
/// on the number of ranks.
inline constexpr size_t share_rows = 1024;

/// A rank's run of the rows.
struct Share {
  size_t first = 0;
  size_t count = 0;
};

/// This class itself is a process alone. Every rank must make the same exchanges in the same order;
/// one throws if another rank has failed.
class Ranks {
 public:
  Ranks() = default;
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  virtual ~Ranks() = default;

  size_t count = 1;
  size_t index = 0;
  size_t index_on_host = 0;
  mutable std::atomic<bool> exchanging = false;  ///< If so, it may be waiting for another rank.

  /// Replaces each value by its sum over the ranks.
  virtual void sum(std::span<i64> /*values*/) const {}
  /// Each rank's bytes, in order of rank.
  [[nodiscard]] virtual std::vector<std::byte> gather_bytes(std::span<const std::byte> own) const {
    return {own.begin(), own.end()};
  }
  /// Spent in exchanges so far, waiting for other ranks included.
  [[nodiscard]] virtual double seconds() const { return 0; }

  /// Out of line, so that it stays out of the code of a control loop.
  template <class T>
  [[nodiscard, gnu::noinline]] std::vector<T> gather(std::span<const T> own) const {
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(own));
    std::vector<T> values(bytes.size() / sizeof(T));
    std::copy(bytes.begin(), bytes.end(), reinterpret_cast<std::byte*>(values.data()));
    return values;
  }

  /// Each rank's value.
  template <class T>
  [[nodiscard]] std::vector<T> each(const T& own) const {
    return gather(std::span<const T>(&own, 1));
  }

  /// The ranks' values, added in order of rank.
  template <class T>
  [[nodiscard]] T total(const T& own) const {
    const std::vector<T> values = each(own);
    T result = values[0];
    for (size_t rank = 1; rank < count; ++rank) result = result + values[rank];
    return result;
  }

  template <class T>
  [[nodiscard]] T greatest(const T& own) const {
    const std::vector<T> values = each(own);
    return *std::max_element(values.begin(), values.end());
  }

  [[nodiscard]] bool any(bool own) const { return greatest(own ? 1 : 0) > 0; }
  void meet() const { sum({}); }

  /// This rank's part of `rows`. It may be empty.
  [[nodiscard]] Share share_of(size_t rows) const {
    const auto first_of = [&](size_t rank) {
      const auto blocks =
          static_cast<size_t>(((u128{ceil_div(rows, share_rows)} * rank) + count - 1) / count);
      return lesser(blocks * share_rows, rows);
    };
    return {first_of(index), first_of(index + 1) - first_of(index)};
  }
};

inline const Ranks alone{};

}  // namespace assay
