#pragma once

#include <array>
#include <span>
#include <vector>

#include "cpu/kmeans/scores.hpp"

namespace assay::kmeans {

/// The centroids that can still be nearest to the points of one strip: for each point, a bit for
/// each centroid's place in the filter's order. Only points with several bits are seen one by one.
class Shortlist {
 public:
  static constexpr size_t word_bits = 32;

  explicit Shortlist(size_t places) : words_(ceil_div(places, word_bits)) {}

  /// Takes the scores of the panel that starts at `first_place`, their `least` and their `slack`.
  void add(std::span<const StripFloats> scores, size_t first_place, const StripFloats& least,
           const StripFloats& slack) {
    StripFloats limit;  // NOLINT(*-member-init): filled on the next lines
    for (size_t v = 0; v < strip_vectors; ++v) {
      if (first_place == 0) standings_[v] = {};
      const auto ruling = standings_[v].take(least[v], slack[v]);
      limit[v] = ruling.limit;
      first_word_[v] = ruling.earlier ? first_word_[v]
                                      : splat<cpu::Ints>(static_cast<i32>(first_place / word_bits));
      last_bits_[v] &= ruling.earlier;
      several_[v] &= ruling.earlier;
    }
    for (size_t c = 0; c < scores.size(); c += word_bits) {
      add_word(scores.subspan(c, lesser(word_bits, scores.size() - c)), limit,
               (first_place + c) / word_bits);
    }
  }

  [[nodiscard]] StripFloats best() const {
    StripFloats found;  // NOLINT(*-member-init): filled on the next line
    for (size_t v = 0; v < strip_vectors; ++v) found[v] = standings_[v].best;
    return found;
  }

  /// The points that have several candidates.
  [[nodiscard]] u64 unsure() const { return nonzero_rows(several_); }

  /// For each point with one candidate, its place; for others, some place up to 31 past the end.
  [[nodiscard]] StripInts places() const {
    StripInts found;  // NOLINT(*-member-init): filled on the next lines
    for (size_t v = 0; v < strip_vectors; ++v) {
      // A single bit's position is its exponent as a float.
      const auto exponent = cpu::Ints(__builtin_convertvector(last_bits_[v], cpu::Floats)) >> 23;
      found[v] = (last_word_[v] * i32{word_bits}) + ((exponent - 127) & 31);
    }
    return found;
  }

  template <class Visit>
  void for_each_place(size_t row, Visit visit) const {
    for (i32 word = first_word_.row(row); word <= last_word_.row(row); ++word) {
      const auto index = static_cast<size_t>(word);
      for_each_bit(static_cast<u32>(words_[index].row(row)),
                   [&](size_t bit) { visit((index * word_bits) + bit); });
    }
  }

  static u64 nonzero_rows(const StripInts& values) {
    u64 rows = 0;
    for (size_t v = 0; v < strip_vectors; ++v)
      rows |= cpu::nonzero_lanes(values[v]) << (v * cpu::lanes);
    return rows;
  }

 private:
  using Bits = cpu::Words;

  void add_word(std::span<const StripFloats> scores, const StripFloats limit, size_t word) {
    Bits bits[strip_vectors] = {};
    auto bit = splat<Bits>(1U);
    for (const StripFloats& score : scores) {
#pragma GCC unroll 4
      for (size_t v = 0; v < strip_vectors; ++v)
        bits[v] = cpu::set_where_less(bits[v], bit, score[v], limit[v]);
      bit += bit;
    }
#pragma GCC unroll 4
    for (size_t v = 0; v < strip_vectors; ++v) {
      const auto own = cpu::Ints(bits[v]);
      words_[word][v] = own;
      several_[v] |= cpu::Ints(bits[v] & (bits[v] - 1)) | ((own != 0) & last_bits_[v]);
      last_word_[v] = own != 0 ? splat<cpu::Ints>(static_cast<i32>(word)) : last_word_[v];
      last_bits_[v] = own != 0 ? own : last_bits_[v];
    }
  }

  std::array<Standing<cpu::Floats>, strip_vectors> standings_;
  std::vector<StripInts> words_;
  StripInts first_word_{};  ///< Words before this are out.
  StripInts last_word_{};   ///< The last word that has a bit.
  StripInts last_bits_{};
  StripInts several_{};
};

}  // namespace assay::kmeans
