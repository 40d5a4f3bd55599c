// The 16-bit copies of points and centroids that the filter scores.
#pragma once

#include <cstring>
#include <numeric>

#include "algorithms/kmeans/fixed_point.hpp"
#include "algorithms/kmeans/frame.hpp"
#include "cpu/buffer.hpp"
#include "cpu/kmeans/scores_amx.hpp"

namespace assay::kmeans {

template <class T>
class Copies {
 public:
  Copies(const Input<T>& input, int threads)
      : input_(input),
        threads_(threads),
        split_(amx::suits(input.dims, input.k)),
        pairs_(round_up(ceil_div(input.dims, 2), split_ ? amx::chunk_pairs : 1)),
        strips_(ceil_div(input.n, strip_rows)),
        places_(round_up(input.k, split_ ? amx::tile_rows : group_size)),
        point_words_(strips_ * strip_vectors * pairs_, threads),
        point_norms_(strips_, threads),
        centroid_words_(places_ * pairs_, threads),
        steps_(places_),
        half_norms_(places_, never_score),
        totals_(input.k),
        order_(places_ + panel_size) {
    std::iota(order_.data(), order_.data() + input.k, 0U);
  }

  /// Rounding to whole steps moves each coordinate by half a step at most.
  [[nodiscard]] CopyError error() const {
    return {(std::sqrt(static_cast<float>(input_.dims)) / 2 / quantised_norm) + 0x1p-21F,
            least_norm};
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
        if (input_.dims <= narrow) {
          copy_by_columns(strip, values.data(), own);
        } else {
          copy_by_rows(strip, values.data(), words.data(), own);
        }
      }
#pragma omp critical
      range = range + own;
    }
    return range;
  }

  /// Copies the centroids in order of norm, and strikes out far ones and later twins.
  void take_centroids(const double* centroids) {
    const size_t dims = input_.dims;
    const auto centroid = [=](size_t c) { return centroids + (c * dims); };
    const bool parallel = input_.k * dims > 4096;
#pragma omp parallel for num_threads(threads_) if (parallel)
    for (size_t c = 0; c < input_.k; ++c) {
      totals_[c] = totals_of(centroid(c), frame_.centre.data(), frame_.scale, dims, 0, 1);
    }
    const auto key = [&](u32 c) { return std::tuple(totals_[c].square, totals_[c].hash, c); };
    std::sort(order_.data(), order_.data() + input_.k,
              [&](u32 a, u32 b) { return key(a) < key(b); });

    std::vector<float> values(2 * pairs_);
    std::vector<i32> words(pairs_);
#pragma omp parallel for firstprivate(values, words) num_threads(threads_) if (parallel)
    for (size_t place = 0; place < input_.k; ++place) {
      const double* own = centroid(order_[place]);
      const float norm = copy_vector(own, values.data(), words.data());
      if (split_) {
        amx::store_centroid(words.data(), pairs_, place, centroid_words_.data());
      } else {
        std::copy(words.begin(), words.end(), &centroid_words_[place * pairs_]);
      }
      const bool twin = place > 0 && order_[place - 1] < order_[place] &&
                        std::equal(own, own + dims, centroid(order_[place - 1]));
      steps_[place] = norm < far_norm ? norm * (1 / quantised_norm) : 0;
      half_norms_[place] = norm < far_norm && !twin
                               ? static_cast<float>(totals_[order_[place]].square / 2)
                               : never_score;
    }
  }

  /// Whether the copies are laid out for AMX.
  [[nodiscard]] bool split() const { return split_; }
  [[nodiscard]] size_t strips() const { return strips_; }
  [[nodiscard]] size_t strip_bytes() const { return pairs_ * sizeof(StripInts); }
  [[nodiscard]] Range rows_of(size_t strip) const {
    return {strip * strip_rows, std::min(input_.n, (strip + 1) * strip_rows)};
  }
  [[nodiscard]] cpu::Ints* words_of(size_t strip) const {
    return &point_words_[strip * strip_vectors * pairs_];
  }
  [[nodiscard]] const StripFloats& norms_of(size_t strip) const { return point_norms_[strip]; }

  [[nodiscard]] size_t places() const { return places_; }
  /// The centroid in each place.
  [[nodiscard]] const u32* order() const { return order_.data(); }
  [[nodiscard]] Panel panel_at(size_t place) const {
    return {&centroid_words_[place * pairs_], &steps_[place], &half_norms_[place],
            std::min(panel_size, places_ - place), pairs_};
  }

 private:
  static constexpr float least_norm = 0x1p-30F;
  /// Rows this short are copied a column at a time, as they would not fill a vector.
  static constexpr size_t narrow = 32;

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

  /// Returns the norm. `values` is scratch, and is zero past the last dimension.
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
    if (split_) amx::split_bytes(words, pairs);
    return norm;
  }

  void copy_by_rows(size_t strip, float* values, i32* words, BitRange<T>& range) {
    const auto [begin, end] = rows_of(strip);
    const size_t pairs = pairs_;
    for (size_t row = 0; row < end - begin; ++row) {
      // The scatter below would otherwise leave the memory bus idle.
      cpu::prefetch(input_.point(begin + row + 1), input_.dims);
      range = range + bit_range(input_.point(begin + row), input_.dims);
      point_norms_[strip].row(row) = copy_vector(input_.point(begin + row), values, words);
      auto* out =
          reinterpret_cast<i32*>(words_of(strip) + (row / cpu::lanes * pairs)) + (row % cpu::lanes);
#pragma GCC unroll 8
      for (size_t p = 0; p < pairs; ++p) out[p * cpu::lanes] = words[p];
    }
  }

  void copy_by_columns(size_t strip, float* columns, BitRange<T>& range) {
    const auto [begin, end] = rows_of(strip);
    const size_t count = end - begin;
    const size_t dims = input_.dims;
    const T* rows = input_.point(begin);
    range = range + bit_range(rows, count * dims);
    cpu::prefetch(input_.point(end), count * dims);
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
      const float* low = columns + (2 * p * strip_rows);
      StripInts words;  // NOLINT(*-member-init): filled on the next lines
#pragma omp simd
      for (size_t row = 0; row < strip_rows; ++row) {
        words.row(row) = quantise(low[row], low[strip_rows + row], norms[row]);
      }
      for (size_t v = 0; v < strip_vectors; ++v) words_of(strip)[(v * pairs_) + p] = words[v];
    }
  }

  Input<T> input_;
  int threads_;
  bool split_;
  size_t pairs_;
  size_t strips_;
  size_t places_;
  Frame<T> frame_;
  cpu::Buffer<cpu::Ints> point_words_;
  cpu::Buffer<StripFloats> point_norms_;
  cpu::Buffer<i32> centroid_words_;
  std::vector<float> steps_;
  std::vector<float> half_norms_;
  std::vector<CentroidTotals> totals_;
  std::vector<u32> order_;
};

}  // namespace assay::kmeans
