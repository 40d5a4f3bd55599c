// Float64's labels, from a 16-bit filter and a recheck of the points that it cannot decide.
#pragma once

#include <cstring>
#include <unordered_map>

#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/fixed_point.hpp"
#include "algorithms/kmeans/frame.hpp"
#include "algorithms/team.hpp"
#include "cpu/buffer.hpp"
#include "cpu/kmeans/shortlist.hpp"

namespace assay::kmeans {

template <class T>
class Assigner {
 public:
  Assigner(const Input<T>& input, int threads)
      : input_(input),
        threads_(threads),
        pairs_(ceil_div(input.dims, 2)),
        strips_(ceil_div(input.n, strip_rows)),
        padded_k_(round_up(input.k, group_size)),
        // Rounding to whole steps moves each coordinate by half a step at most.
        bound_(input.dims,
               {(std::sqrt(static_cast<float>(input.dims)) / 2 / quantised_norm) + 0x1p-21F,
                least_norm},
               0x1p-21, 0x1p-100),
        point_words_(strips_ * pairs_, threads),
        point_norms_(strips_, threads),
        centroid_words_(padded_k_ * pairs_, threads),
        steps_(padded_k_),
        half_norms_(padded_k_),
        hashes_(input.k) {
    std::fill_n(half_norms_.data(), padded_k_, never_score);
  }

  /// Copies the points and, while they are in cache, finds the bits that they use.
  BitRange<T> take_points() {
    frame_ = Frame<T>(input_, threads_);
    BitRange<T> range;
#pragma omp parallel num_threads(threads_)
    {
      BitRange<T> own;
      std::vector<float> values(std::max(2 * pairs_, strip_rows * narrow));
      std::vector<i32> words(pairs_);
#pragma omp for schedule(static) nowait
      for (size_t strip = 0; strip < strips_; ++strip) {
        const Range rows = rows_of(strip);
        own = own + bit_range(point(rows.begin), (rows.end - rows.begin) * input_.dims);
        if (input_.dims <= narrow) {
          copy_by_columns(strip, values.data());
        } else {
          copy_by_rows(strip, values.data(), words.data());
        }
      }
#pragma omp critical
      range = range + own;
    }
    return range;
  }

  void assign(const double* centroids, u32* labels) {
    take_centroids(centroids);
    // A tile's copies stay in the second-level cache while each panel passes over them.
    const size_t cached = (size_t{256} << 10) / (pairs_ * sizeof(StripInts));
    const size_t balanced = strips_ / (8 * static_cast<size_t>(threads_));
    const size_t tile = std::clamp<size_t>(std::min(cached, balanced), 1, 16);
#pragma omp parallel num_threads(threads_)
    {
      std::vector<Shortlist> lists(tile);
#pragma omp for schedule(guided) nowait
      for (size_t first = 0; first < strips_; first += tile) {
        const size_t count = std::min(tile, strips_ - first);
        filter(first, std::span(lists).first(count));
        for (size_t s = 0; s < count; ++s) decide(first + s, lists[s], centroids, labels);
      }
    }
  }

 private:
  static constexpr float least_norm = 0x1p-30F;
  /// Rows this short are copied a column at a time, as they would not fill a vector.
  static constexpr size_t narrow = 32;

  [[nodiscard]] const T* point(size_t i) const { return input_.points + (i * input_.dims); }
  [[nodiscard]] Range rows_of(size_t strip) const {
    return {strip * strip_rows, std::min(input_.n, (strip + 1) * strip_rows)};
  }
  static float* floats(StripFloats& strip) { return reinterpret_cast<float*>(&strip); }

  static BitRange<T> bit_range(const T* values, size_t count) {
    BitRange<T> range;
    for (size_t at = 0; at < count; ++at) range.include(values[at]);
    return range;
  }

  /// A far vector's copy is zeros, under a norm that marks it.
  static float usable_norm(float square) {
    return lesser(greater(std::sqrt(square), least_norm), far_norm);
  }

  static i32 quantise(float low, float high, float norm) {
    const auto step = [norm](float value) {
      constexpr float rounder = 0x1.8p23F;  // Adding it leaves the nearest integer in the low bits.
      return bits_as<u32>((value * (quantised_norm / norm)) + rounder) & 0xffffU;
    };
    return norm < far_norm ? static_cast<i32>(step(low) | (step(high) << 16)) : 0;
  }

  /// Returns the norm. `values` is scratch, and ends in a zero if the dimensions are odd.
  template <class Value>
  float copy_vector(const Value* vector, float* values, i32* words) const {
    const T* centre = frame_.centre.data();
    const T scale = frame_.scale;
    const size_t dims = input_.dims;
    const size_t pairs = pairs_;
    float square = 0;
#pragma omp simd reduction(+ : square)
    for (size_t j = 0; j < dims; ++j) {
      values[j] = framed(vector[j], centre[j], scale);
      square += values[j] * values[j];
    }
    const float norm = usable_norm(square);
#pragma omp simd
    for (size_t p = 0; p < pairs; ++p)
      words[p] = quantise(values[2 * p], values[(2 * p) + 1], norm);
    return norm;
  }

  void copy_by_rows(size_t strip, float* values, i32* words) {
    const auto [begin, end] = rows_of(strip);
    const size_t pairs = pairs_;
    auto* out = reinterpret_cast<i32*>(&point_words_[strip * pairs]);
    for (size_t row = 0; row < end - begin; ++row) {
      floats(point_norms_[strip])[row] = copy_vector(point(begin + row), values, words);
      for (size_t p = 0; p < pairs; ++p) out[(p * strip_rows) + row] = words[p];
    }
  }

  void copy_by_columns(size_t strip, float* columns) {
    const auto [begin, end] = rows_of(strip);
    const size_t count = end - begin;
    const size_t dims = input_.dims;
    const T* rows = point(begin);
    std::array<float, strip_rows> norms{};
    for (size_t j = 0; j < dims; ++j) {
      float* column = columns + (j * strip_rows);
      const T centre = frame_.centre[j];
      const T scale = frame_.scale;
#pragma omp simd
      for (size_t row = 0; row < count; ++row) {
        column[row] = framed(rows[(row * dims) + j], centre, scale);
        norms[row] += column[row] * column[row];
      }
    }
    for (float& norm : norms) norm = usable_norm(norm);
    std::memcpy(&point_norms_[strip], norms.data(), sizeof norms);
    for (size_t p = 0; p < pairs_; ++p) {
      auto* out = reinterpret_cast<i32*>(&point_words_[(strip * pairs_) + p]);
      const float* low = columns + (2 * p * strip_rows);
#pragma omp simd
      for (size_t row = 0; row < count; ++row) {
        out[row] = quantise(low[row], low[strip_rows + row], norms[row]);
      }
    }
  }

  void take_centroids(const double* centroids) {
    const size_t dims = input_.dims;
    float largest = 0;
    std::vector<float> values(2 * pairs_);
#pragma omp parallel for firstprivate(values) reduction(max : largest) \
    num_threads(threads_) if (input_.k * dims > 4096)
    for (size_t c = 0; c < input_.k; ++c) {
      const double* centroid = centroids + (c * dims);
      const float norm = copy_vector(centroid, values.data(), &centroid_words_[c * pairs_]);
      const CentroidTotals totals =
          totals_of(centroid, frame_.centre.data(), frame_.scale, dims, 0, 1);
      hashes_[c] = totals.hash;
      steps_[c] = norm * (1 / quantised_norm);
      half_norms_[c] = norm < far_norm ? static_cast<float>(totals.square / 2) : never_score;
      if (norm < far_norm) largest = greater(largest, norm);
    }
    largest_norm_ = largest;

    std::unordered_map<u64, size_t> first_with(input_.k);
    for (size_t c = 0; c < input_.k; ++c) {
      const size_t twin = first_with.emplace(hashes_[c], c).first->second;
      const double* centroid = centroids + (c * dims);
      if (twin != c && std::equal(centroid, centroid + dims, centroids + (twin * dims))) {
        half_norms_[c] = never_score;
      }
    }
  }

  void filter(size_t first_strip, std::span<Shortlist> lists) const {
    std::array<StripFloats, panel_size> scores;  // NOLINT(*-member-init): written before it is read
    const ScoreBound bound = bound_;
    const CentroidLimits limits{largest_norm_, bound.copy()};
    for (Shortlist& list : lists) list.clear();
    for (size_t first = 0; first < padded_k_; first += panel_size) {
      const Panel panel{&centroid_words_[first * pairs_], &steps_[first], &half_norms_[first],
                        std::min(panel_size, padded_k_ - first), pairs_};
      for (size_t s = 0; s < lists.size(); ++s) {
        StripFloats& norms = point_norms_[first_strip + s];
        StripFloats best = lists[s].best();
        score_panel(&point_words_[(first_strip + s) * pairs_], norms, panel, scores.data(), best);
        StripFloats threshold;  // NOLINT(*-member-init): filled on the next lines
#pragma omp simd
        for (size_t row = 0; row < strip_rows; ++row) {
          const float norm = floats(norms)[row];
          floats(threshold)[row] =
              bound.threshold(norm, bound.copy().at(norm), floats(best)[row], limits);
        }
        lists[s].add(std::span(scores).first(std::min(panel_size, input_.k - first)), first, best,
                     threshold);
      }
    }
  }

  /// The points of a strip for which the filter says nothing.
  [[nodiscard]] u64 far_rows(size_t strip, StripFloats best) const {
    StripFloats reach;  // NOLINT(*-member-init): filled on the next lines
    StripFloats limit;  // NOLINT(*-member-init)
    const ScoreBound bound = bound_;
    const float* norms = floats(point_norms_[strip]);
#pragma omp simd
    for (size_t row = 0; row < strip_rows; ++row) {
      floats(reach)[row] = bound.reach(norms[row], floats(best)[row]);
      floats(limit)[row] = far_norm;
    }
    return Shortlist::rows_at_most(limit, reach);
  }

  void decide(size_t strip, const Shortlist& list, const double* centroids, u32* labels) const {
    const Range rows = rows_of(strip);
    const size_t dims = input_.dims;
    const u64 present = ~u64{0} >> (64 - (rows.end - rows.begin));
    u32* out = labels + rows.begin;
    StripInts found;  // NOLINT(*-member-init): filled on the next line
    const u64 unsure = list.label(found) & present;
    std::memcpy(out, &found, (rows.end - rows.begin) * sizeof(u32));
    if (unsure != 0) {
      std::array<Nearest, strip_rows> best;
      cpu::for_each_bit(unsure, [&](size_t row) { __builtin_prefetch(point(rows.begin + row)); });
      for (const Shortlist::Entry entry : list.entries()) {
        cpu::for_each_bit(entry.rows & unsure, [&](size_t row) {
          best[row].offer(
              distance(point(rows.begin + row), centroids + (entry.centroid * dims), dims),
              entry.centroid);
          out[row] = best[row].label;
        });
      }
    }
    cpu::for_each_bit(far_rows(strip, list.best()) & present, [&](size_t row) {
      out[row] = nearest(point(rows.begin + row), centroids, input_.k, dims).label;
    });
  }

  Input<T> input_;
  int threads_;
  size_t pairs_;
  size_t strips_;
  size_t padded_k_;
  ScoreBound bound_;
  Frame<T> frame_;
  cpu::Buffer<StripInts> point_words_;
  cpu::Buffer<StripFloats> point_norms_;
  cpu::Buffer<i32> centroid_words_;
  cpu::Buffer<float> steps_;
  cpu::Buffer<float> half_norms_;
  cpu::Buffer<u64> hashes_;
  float largest_norm_ = 0;
};

}  // namespace assay::kmeans
