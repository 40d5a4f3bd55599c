#pragma once

#include <vector>

#include "algorithms/kmeans/filter.hpp"
#include "cpu/kmeans/scores.hpp"

namespace assay::kmeans {

/// The centroids that can still be nearest to the points of one strip.
class Shortlist {
 public:
  struct Entry {
    u64 rows;  ///< A bit for each point of the strip.
    u32 centroid;
  };

  void clear() {
    size_ = 0;
    for (cpu::Floats& vector : best_.vectors) vector = cpu::Floats{} + never_score;
  }

  [[nodiscard]] const StripFloats& best() const { return best_; }
  [[nodiscard]] std::span<const Entry> entries() const { return {entries_.data(), size_}; }

  /// Takes a panel's scores. `best` is the least so far, and no winner scores above `threshold`.
  void add(std::span<const StripFloats> scores, size_t first_centroid, const StripFloats& best,
           const StripFloats& threshold) {
    if (entries_.size() < size_ + scores.size()) entries_.resize(2 * (size_ + scores.size()));
    const StripFloats limit = threshold;
    Entry* end = entries_.data();
    const auto keep = [&](u64 rows,
                          size_t centroid) {  // A branch here would often be mispredicted.
      *end = {rows, static_cast<u32>(centroid)};
      end += rows != 0 ? 1 : 0;
    };
    const u64 still_open = rows_at_most(best_, limit);
    for (const Entry entry : entries()) keep(entry.rows & still_open, entry.centroid);
    for (size_t c = 0; c < scores.size(); ++c)
      keep(rows_at_most(scores[c], limit), first_centroid + c);
    size_ = static_cast<size_t>(end - entries_.data());
    best_ = best;
  }

  /// Gives each point one of its centroids, and returns the points that have several.
  u64 label(StripInts& labels) const {
    StripInts found{};
    u64 once = 0;
    u64 again = 0;
    for (const Entry entry : entries()) {
      again |= once & entry.rows;
      once |= entry.rows;
#pragma GCC unroll 4
      for (size_t v = 0; v < strip_vectors; ++v) {
        found[v] = cpu::set_lanes(found[v], entry.rows >> (v * cpu::lanes),
                                  static_cast<i32>(entry.centroid));
      }
    }
    labels = found;
    return again;
  }

  static u64 rows_at_most(const StripFloats& a, const StripFloats& b) {
    u64 rows = 0;
#pragma GCC unroll 4
    for (size_t v = 0; v < strip_vectors; ++v) {
      rows |= cpu::lanes_at_most(a[v], b[v]) << (v * cpu::lanes);
    }
    return rows;
  }

 private:
  StripFloats best_{};
  std::vector<Entry> entries_;
  size_t size_ = 0;
};

}  // namespace assay::kmeans
