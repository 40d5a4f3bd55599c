// Exact sums for references: a number is held as doubles that do not overlap (Shewchuk, 1997).
#pragma once

#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "datasets/base/ranks.hpp"

namespace assay {

/// Adds `term` to `sum`, and returns exactly what rounding dropped.
inline double add_returning_error(double& sum, double term) {
  const double before = sum;
  sum += term;
  const double taken = sum - before;
  return (before - (sum - taken)) + (term - taken);
}

class Expansion {
 public:
  void add(double term) {
    size_t kept = 0;
    for (const double part : parts_) {
      const double error = add_returning_error(term, part);
      if (error != 0) parts_[kept++] = error;
    }
    parts_.resize(kept);
    if (term != 0) parts_.push_back(term);
  }

  void add(const Expansion& other) {
    for (const double part : other.parts_) add(part);
  }

  void add_product(double a, double b) {
    const double product = a * b;
    add(std::fma(a, b, -product));
    add(product);
  }

  /// The double nearest to this over the whole number `count`; a tie goes to even.
  [[nodiscard]] double divided_by(double count) const {
    constexpr double far = std::numeric_limits<double>::infinity();
    double quotient = std::accumulate(parts_.begin(), parts_.end(), 0.0) / count;
    for (const double way : {far, -far}) {
      while (prefers_next(quotient, way, count)) quotient = std::nextafter(quotient, way);
    }
    return quotient + 0.0;  // Never -0.
  }

  /// Makes each of `sums` the total of the ranks' sums in that place.
  static void merge(std::span<Expansion> sums, const Ranks& ranks) {
    if (ranks.count == 1) return;
    std::vector<double> parts;  // No part is zero, so a zero ends each sum.
    for (Expansion& sum : sums) {
      for (const double part : std::exchange(sum.parts_, {})) parts.push_back(part);
      parts.push_back(0);
    }
    size_t place = 0;
    for (const double part : ranks.gather<double>(parts)) {
      sums[place % sums.size()].add(part);
      place += part == 0 ? 1 : 0;
    }
  }

 private:
  /// Whether this over `count` lies past the midpoint of `quotient` and its neighbour.
  [[nodiscard]] bool prefers_next(double quotient, double way, double count) const {
    Expansion excess = *this;
    for (double& part : excess.parts_) part *= 2;
    excess.add_product(-count, quotient);
    excess.add_product(-count, std::nextafter(quotient, way));
    if (excess.parts_.empty()) return (bits_as<u64>(quotient) & 1) != 0;
    return excess.parts_.back() * way > 0;
  }

  std::vector<double> parts_;  ///< Smallest first.
};

}  // namespace assay
