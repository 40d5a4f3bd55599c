#pragma once

#include <limits>
#include <string>
#include <vector>

#include "datasets/base/dtype.hpp"
#include "datasets/base/ranks.hpp"
#include "datasets/base/shared_memory.hpp"

namespace assay {

/// Row numbers fit 32 bits, with one value to spare.
inline constexpr u64 max_rows = 4'000'000'000;
/// Squared distances between larger values could overflow float64.
inline constexpr double max_magnitude = 1e140;

/// An `n` x `dims` table of finite numbers, row by row. It may be one rank's share of a longer one.
struct Points {
  size_t n = 0;
  size_t dims = 0;
  Dtype dtype = Dtype::f64;
  SharedMemory values;
  std::vector<std::string> names;  ///< One for each column.
  std::vector<std::string> notes;  ///< How a file was read, for the user.

  size_t first = 0;  ///< Its first row's place in the whole table.
  size_t whole = n;  ///< The rows of that.

  /// A share of `whole` rows, in columns named x1, x2 and so on, and with no values yet. Refuses a
  /// size past the limits.
  static Points outline(Share share, size_t whole, size_t dims, Dtype dtype);
  /// The same, of zeros.
  static Points allocate(Share share, size_t whole, size_t dims, Dtype dtype);

  /// Keeps a seeded sample of `count` rows of the whole, if there are more.
  void keep_sample(size_t count, u64 seed, const Ranks& ranks = alone);
  /// Passes rows between ranks, until each share begins at a multiple of `share_rows`.
  void align_shares(const Ranks& ranks);
  /// The values of some rows of the whole, whichever ranks have them.
  [[nodiscard]] std::vector<double> fetch_rows(std::span<const size_t> rows,
                                               const Ranks& ranks) const;
};

/// The name of an unnamed column, from its index.
std::string default_column_name(size_t column);

constexpr double largest_usable(Dtype dtype) {
  return dtype == Dtype::f32 ? std::numeric_limits<float>::max() : max_magnitude;
}

/// Why `value` cannot be a coordinate of type `dtype`, or null if it can.
const char* unusable_because(double value, Dtype dtype);

}  // namespace assay
