// Float64's labels, from a 16-bit filter and a recheck of the points that it cannot decide.
#pragma once

#include "algorithms/kmeans/distance.hpp"
#include "cpu/kmeans/copies.hpp"
#include "cpu/kmeans/shortlist.hpp"

namespace assay::kmeans {

template <class T>
class Assigner {
 public:
  Assigner(const Input<T>& input, int threads)
      : input_(input),
        threads_(threads),
        copies_(input, threads),
        bound_(input.dims, copies_.error(), 0x1p-21, 0x1p-100) {
    // A tile's copies and shortlists stay in the second-level cache while each panel passes.
    const size_t list_bytes = copies_.places() / Shortlist::word_bits * sizeof(StripInts);
    const size_t cached = (size_t{512} << 10) / (copies_.strip_bytes() + list_bytes);
    const size_t balanced = copies_.strips() / (8 * static_cast<size_t>(threads));
    tile_ = std::clamp<size_t>(std::min(cached, balanced), 1, 16);
    lists_.resize(tile_ * static_cast<size_t>(threads), Shortlist(copies_.places()));
  }

  BitRange<T> take_points() { return copies_.take_points(); }

  void assign(const double* centroids, u32* labels) {
    copies_.take_centroids(centroids);
    const size_t strips = copies_.strips();
    const size_t chunk = ceil_div(strips / tile_ + 1, 32 * static_cast<size_t>(threads_));
#pragma omp parallel num_threads(threads_)
    {
      if (copies_.split()) amx::configure();
      Shortlist* lists = &lists_[thread_index() * tile_];
#pragma omp for schedule(dynamic, chunk) nowait
      for (size_t first = 0; first < strips; first += tile_) {
        const size_t count = std::min(tile_, strips - first);
        filter(first, {lists, count});
        for (size_t s = 0; s < count; ++s) decide(first + s, lists[s], centroids, labels);
      }
    }
  }

 private:
  void filter(size_t first_strip, std::span<Shortlist> lists) const {
    std::array<StripFloats, panel_size> scores;  // NOLINT(*-member-init): written before it is read
    const ScoreBound bound = bound_;
    const auto score = copies_.split() ? amx::score_panel : score_panel;
    for (size_t place = 0; place < copies_.places(); place += panel_size) {
      const Panel panel = copies_.panel_at(place);
      const float largest_step = *std::max_element(panel.steps, panel.steps + panel.size);
      const CentroidLimits limits{largest_step * quantised_norm, bound.copy()};
      for (size_t s = 0; s < lists.size(); ++s) {
        const StripFloats& norms = copies_.norms_of(first_strip + s);
        StripFloats steps;  // NOLINT(*-member-init): filled on the next line
        for (size_t v = 0; v < strip_vectors; ++v) steps[v] = norms[v] * (1 / quantised_norm);
        const StripFloats least =
            score(copies_.words_of(first_strip + s), steps, panel, scores.data());
        StripFloats slack;  // NOLINT(*-member-init): filled on the next lines
#pragma omp simd
        for (size_t i = 0; i < strip_rows; ++i) {
          slack.row(i) =
              bound.slack(norms.row(i), bound.copy().at(norms.row(i)), least.row(i), limits);
        }
        lists[s].add(std::span(scores).first(panel.size), place, least, slack);
        if (place + panel.size == copies_.places()) prefetch_unsure(first_strip + s, lists[s]);
      }
    }
  }

  [[nodiscard]] u64 rows_present(size_t strip) const {
    const Range rows = copies_.rows_of(strip);
    return ~u64{0} >> (64 - (rows.end - rows.begin));
  }

  void prefetch_unsure(size_t strip, const Shortlist& list) const {
    for_each_bit(list.unsure() & rows_present(strip), [&](size_t row) {
      cpu::prefetch(input_.point((strip * strip_rows) + row), lesser<size_t>(input_.dims, 32));
    });
  }

  /// The points of a strip for which the filter says nothing.
  [[nodiscard]] u64 far_rows(size_t strip, const StripFloats& best) const {
    const ScoreBound bound = bound_;
    const StripFloats& norms = copies_.norms_of(strip);
    StripInts far;  // NOLINT(*-member-init): filled on the next lines
#pragma omp simd
    for (size_t i = 0; i < strip_rows; ++i)
      far.row(i) = bound.reach(norms.row(i), best.row(i)) < far_norm ? 0 : 1;
    return Shortlist::nonzero_rows(far) & rows_present(strip);
  }

  void decide(size_t strip, const Shortlist& list, const double* centroids, u32* labels) const {
    const auto [begin, end] = copies_.rows_of(strip);
    const size_t dims = input_.dims;
    const u32* order = copies_.order();
    const StripInts places = list.places();
    for (size_t i = begin; i < end; ++i) labels[i] = order[places.row(i - begin)];
    const u64 far = far_rows(strip, list.best());
    for (u64 rest = list.unsure() & rows_present(strip) & ~far; rest != 0;) {
      const size_t i = begin + static_cast<size_t>(__builtin_ctzll(rest));
      rest &= rest - 1;
      if (rest != 0)
        cpu::prefetch(input_.point(begin + static_cast<size_t>(__builtin_ctzll(rest))), dims);
      Nearest found;
      list.for_each_place(i - begin, [&](size_t place) {
        found.offer(distance(input_.point(i), centroids + (order[place] * dims), dims),
                    order[place]);
      });
      labels[i] = found.label;
    }
    for_each_bit(far, [&](size_t row) {
      labels[begin + row] = nearest(input_.point(begin + row), centroids, input_.k, dims).label;
    });
  }

  Input<T> input_;
  int threads_;
  Copies<T> copies_;
  ScoreBound bound_;
  size_t tile_;  ///< Strips that a thread takes together.
  std::vector<Shortlist> lists_;
};

}  // namespace assay::kmeans
