// Turns tensor-core scores into labels, or into shortlists for the recheck, without leaving
// registers.
//
// A row's scores lie across a quad of threads. Each tile of centroids takes two passes: one finds
// the best score so far, and one gathers the sign of each score less the threshold into a bit mask.
// That is two comparisons' work a score, where tracking the best two with an index takes four.
#pragma once

#include "gpu/kmeans/centroid_copies.cuh"
#include "gpu/kmeans/half_copies.cuh"

namespace assay::kmeans {

/// The label of a row that has a shortlist.
inline constexpr u32 unsure_label = no_label - 1;

/// A row's shortlist is a u64 from each thread of its quad: up to four 16-bit codes, of which 0 is
/// none. Code c stands for the thread's score number c - 1.
inline constexpr u32 quad = 4;
inline constexpr u32 codes_in_list = 4;
inline constexpr u32 most_shortlisted_k = 0xff00 * quad;

__device__ inline u32 centroid_of(u32 code, u32 thread_in_quad) {
  return ((code - 1) / 2 * 8) + (thread_in_quad * 2) + ((code - 1) % 2);
}

struct FilterJob {
  HalfMatrix points;
  HalfCentroids centroids;
  const PointFacts* facts;
  ScoreBound bound;
  RoundState* state;
  size_t n;
  u32* labels;
  u64* shortlists;
  u32* crowded_rows;  ///< Those that must be compared with every centroid.
};

/// A thread's part of two rows, 8 apart, scored against tiles of `Width` centroids.
template <u32 Width>
class Sieve {
 public:
  /// Four for each 8 centroids: two of the upper row, then two of the lower.
  using Scores = float[Width / 2];

  struct Facts {
    PointFacts of[2];
  };
  __device__ static Facts facts_of(const FilterJob& job, size_t upper_row) {
    return {{job.facts[upper_row], job.facts[upper_row + 8]}};
  }

  __device__ Sieve(const Facts& facts, const RoundState& state) : facts_(facts), state_(state) {}

  __device__ static void start(Scores& scores, const FilterJob& job, u32 tile) {
    const float2* half_norms =
        reinterpret_cast<const float2*>(job.centroids.half_norms + (size_t{tile} * Width)) +
        (threadIdx.x % quad);
#pragma unroll
    for (u32 block = 0; block < Width / 8; ++block) {
      const float2 pair = __ldg(half_norms + (size_t{block} * quad));
      scores[4 * block] = scores[(4 * block) + 2] = pair.x;
      scores[(4 * block) + 1] = scores[(4 * block) + 3] = pair.y;
    }
  }

  __device__ void add(const Scores& scores, const FilterJob& job, u32 tile) {
    u32 masks[2];
#pragma unroll
    for (u32 r = 0; r < 2; ++r) {
      const auto score = [&](u32 i) { return scores[(i / 2 * 4) + (2 * r) + (i % 2)]; };
      Row& row = rows_[r];
      float even = fminf(row.best, score(0));
      float odd = score(1);
#pragma unroll
      for (u32 i = 2; i < own_scores; i += 2) {
        even = fminf(even, score(i));
        odd = fminf(odd, score(i + 1));
      }
      const float best =
          gpu::fold_lanes<quad>(fminf(even, odd), [](float a, float b) { return fminf(a, b); });
      const float limit = threshold(job, facts_.of[r], best);
      if (row.best > limit) row.list = row.count = 0;
      row.best = best;
      masks[r] = 0;
#pragma unroll
      for (u32 i = own_scores; i > 0; --i) {
        masks[r] = __funnelshift_l(__float_as_uint(score(i - 1) - limit), masks[r], 1);
      }
    }
#pragma unroll
    for (u32 r = 0; r < 2; ++r) rows_[r].push(masks[r], tile * own_scores);
  }

  __device__ void finish(const FilterJob& job, size_t upper_row) const {
    const u32 member = threadIdx.x % quad;
    constexpr u32 overflow = 32;
    const auto tally = [](const Row& row) {
      return row.count > codes_in_list ? overflow : row.count;
    };
    const u32 tallies = gpu::sum_lanes<quad>(tally(rows_[0]) | (tally(rows_[1]) << 16));
#pragma unroll
    for (u32 r = 0; r < 2; ++r) {
      const Row& row = rows_[r];
      const size_t index = upper_row + (size_t{8} * r);
      const u32 total = (tallies >> (16 * r)) & 0xffff;
      const bool usable = total < overflow && job.centroids.padded_k <= most_shortlisted_k &&
                          job.bound.reach(facts_.of[r].norm, row.best) < far_norm;
      if (index >= job.n) continue;
      if (usable && total == 1) {
        if (row.count == 1) job.labels[index] = centroid_of(static_cast<u32>(row.list), member);
      } else if (usable) {
        job.shortlists[(index * quad) + member] = row.list;
        if (member == 0) job.labels[index] = unsure_label;
      } else if (member == 0) {
        job.labels[index] = no_label;
        job.crowded_rows[atomicAdd(&job.state->crowded, 1U)] = static_cast<u32>(index);
      }
    }
  }

 private:
  static constexpr u32 own_scores = Width / quad;

  struct Row {
    float best = never_score;
    u32 count = 0;
    u64 list = 0;

    __device__ void push(u32 mask, u32 first_code) {
      count += __popc(mask);
      for (; mask != 0; mask &= mask - 1) {
        list = (list << 16) | (first_code + __ffs(static_cast<int>(mask)));
      }
    }
  };

  [[nodiscard]] __device__ float threshold(const FilterJob& job, PointFacts point,
                                           float best) const {
    const float centroid_norm = fminf(job.bound.reach(point.norm, best), state_.largest_norm);
    const float centroid_error =
        (state_.relative_error * centroid_norm) + job.centroids.absolute_error;
    return best + job.bound.margin(point.norm, point.error, centroid_norm, centroid_error);
  }

  Facts facts_;
  RoundState state_;
  Row rows_[2];
};

}  // namespace assay::kmeans
