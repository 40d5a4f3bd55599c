// Turns tensor-core scores into labels, or into shortlists for the recheck, without leaving
// registers.
//
// A row's scores lie across a quad of threads. Each tile of centroids takes two passes: one finds
// the best score so far, and one gathers those below the threshold into a bit mask. Comparisons run
// at half the rate of multiply-adds, so the second pass is made of the latter alone.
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

__device__ inline u32 place_of(u32 code, u32 thread_in_quad) {
  return ((code - 1) / 2 * 8) + (thread_in_quad * 2) + ((code - 1) % 2);
}

struct FilterJob {
  HalfMatrix points;
  HalfCentroids centroids;
  const PointFacts* facts;
  ScoreBound bound;
  CopyResults copied;
  float reach_limit;  ///< `far_norm`, or 0 when there are too many centroids to shortlist.
  u32 n;
  u32* labels;
  u64* shortlists;
  u32* crowded_rows;  ///< Those that must be compared with every centroid.

  /// The centroid in a place. A single narrow tile keeps the centroids' own order.
  template <u32 Width>
  [[nodiscard]] __device__ u32 centroid_in(u32 place) const {
    return Width < widest_tile ? place : __ldg(copied.order + place);
  }
};

/// A thread's part of two rows, 8 apart, scored against tiles of `Width` centroids. What is done
/// once for a row is shared out: a quad's even threads own the upper, and its odd ones the lower.
template <u32 Width>
class Sieve {
 public:
  /// Four for each 8 centroids: two of the upper row, then two of the lower.
  using Scores = float[Width / 2];

  /// The row that this thread owns, among its warp's 16.
  __device__ static u32 own_row() { return (gpu::lane_index() / quad) + (owns_lower() ? 8 : 0); }

  __device__ Sieve(PointFacts facts, CopyError centroid_error)
      : facts_(facts), centroid_error_(centroid_error) {}

  /// Finds a tile's candidates, after which its scores are free. Call `list` next.
  __device__ void sift(const Scores& scores, const FilterJob& job, float largest_norm) {
    const float low = least(scores);
    const auto ruling = standing_.take(
        low, job.bound.slack(facts_.norm, facts_.error, low, {largest_norm, centroid_error_}));
    // The limit is scaled so that any score below it is below by 1 or more. Its last bit, which
    // the slack can spare, carries the rest of the ruling.
    const u32 own = (__float_as_uint(ruling.limit * sharpness) & ~1U) | (ruling.earlier ? 1 : 0);
    const u32 other = __shfl_xor_sync(gpu::whole_warp, own, 1);
    rows_[0].sift(scores, 0, owns_lower() ? other : own);
    rows_[1].sift(scores, 1, owns_lower() ? own : other);
  }

  __device__ void list(u32 tile) {
    do {  // NOLINT(*-do-while): one pass nearly always does, and a test before it would cost more
      rows_[0].push(tile);
      rows_[1].push(tile);
    } while ((rows_[0].mask | rows_[1].mask) != 0);
  }

  /// `row` is this thread's own.
  __device__ void finish(const FilterJob& job, u32 row) const {
    const u32 tally =
        fold_for_owner(rows_[0].tally(), rows_[1].tally(), [](u32 a, u32 b) { return a + b; });
    const bool usable =
        tally < overflow && job.bound.reach(facts_.norm, standing_.best) < job.reach_limit;
    const bool sure = tally / one == 1;
    if (threadIdx.x % quad < 2 && row < job.n) {
      const u32 open_label = usable ? unsure_label : no_label;
      job.labels[row] = usable && sure ? job.centroid_in<Width>(tally - one) : open_label;
      if (!usable) job.crowded_rows[atomicAdd(&job.copied.state->crowded, 1U)] = row;
    }
    const u32 open =
        __ballot_sync(gpu::whole_warp, sure ? 0 : 1) >> (gpu::lane_index() & ~(quad - 1));
    u64* lists = job.shortlists + (size_t{row & ~8U} * quad) + (threadIdx.x % quad);
    if ((open & 1) != 0) lists[0] = rows_[0].list;
    if ((open & 2) != 0) lists[size_t{8} * quad] = rows_[1].list;
  }

 private:
  static constexpr u32 own_scores = Width / quad;
  static constexpr float sharpness = 0x1p92F;
  // A tally is `one` for each candidate, plus the candidate if it is alone.
  static constexpr u32 one = 1U << 20;
  static constexpr u32 overflow = 32 * one;

  __device__ static bool owns_lower() { return threadIdx.x % 2 != 0; }

  __device__ static float score(const Scores& scores, u32 row, u32 i) {
    return scores[(i / 2 * 4) + (2 * row) + (i % 2)];
  }

  /// The own row's least score.
  __device__ static float least(const Scores& scores) {
    float lows[2][2];
#pragma unroll
    for (u32 i = 0; i < Width / 2; ++i) {
      float& low = lows[i / 2 % 2][i % 2];
      low = i < 4 ? scores[i] : fminf(low, scores[i]);
    }
    return fold_for_owner(fminf(lows[0][0], lows[0][1]), fminf(lows[1][0], lows[1][1]),
                          [](float a, float b) { return fminf(a, b); });
  }

  /// Folds each row's values over the quad, and returns the own row's.
  template <class Value, class Fold>
  __device__ static Value fold_for_owner(Value upper, Value lower, Fold fold) {
    const Value given = __shfl_xor_sync(gpu::whole_warp, owns_lower() ? upper : lower, 1);
    const Value pair = fold(owns_lower() ? lower : upper, given);
    return fold(pair, __shfl_xor_sync(gpu::whole_warp, pair, 2));
  }

  struct Row {
    u32 count = 0;
    u32 mask = 0;  ///< The present tile's candidates that are not yet listed.
    u64 list = 0;

    __device__ void sift(const Scores& scores, u32 row, u32 limit) {
      if ((limit & 1) == 0) list = count = 0;
      // Whole numbers added to 2^23 are its low bits.
      float halves[2]{0x1p23F, 0x1p23F};
#pragma unroll
      for (u32 i = 0; i < own_scores; ++i) {
        const float below =
            __saturatef(fmaf(score(scores, row, i), -sharpness, __uint_as_float(limit)));
        halves[i / 16] = fmaf(below, static_cast<float>(1U << (i % 16)), halves[i / 16]);
      }
      mask = __byte_perm(__float_as_uint(halves[0]), __float_as_uint(halves[1]), 0x5410);
      asm volatile("" : "+r"(mask));  // Keeps this work from sinking below the next products.
    }

    /// Lists the highest bit of `mask`, if there is one, without a branch.
    __device__ void push(u32 tile) {
      const auto length = static_cast<u32>(32 - __clz(static_cast<int>(mask)));
      const u32 any = lesser(mask, 1U);
      count += any;
      list = (list << (16 * any)) | (any * ((tile * own_scores) + length));
      mask &= __funnelshift_lc(0xffffffff, 0, length) >> 1;
    }

    [[nodiscard]] __device__ u32 tally() const {
      const u32 alone = count == 1 ? place_of(static_cast<u32>(list), threadIdx.x % quad) : 0;
      return count > codes_in_list ? overflow : (count * one) + alone;
    }
  };

  PointFacts facts_;
  CopyError centroid_error_;
  Standing<float> standing_;
  Row rows_[2];
};

}  // namespace assay::kmeans
