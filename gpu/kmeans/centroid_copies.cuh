// Makes a filter's copies of the centroids, once a round.
//
// A `Format` stores them: `store(place, j, value)` returns what it could keep, `store_half_norm`
// completes a place, and `tile_size` and `sorted` say how places are grouped and filled.
#pragma once

#include "gpu/buffer.cuh"
#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

struct RoundState {
  CopyError error;  ///< Measured from this round's copies.
  u32 crowded = 0;  ///< How many rows the filter could not shortlist.
};

/// What the copying leaves for the filter.
struct CopyResults {
  RoundState* state;
  float* tile_norms;  ///< The largest norm in each tile, far ones aside.
  u32* order;         ///< The centroid in each place.
};

/// A warp for each centroid.
template <class T, class Format>
__global__ void measure_centroids(Data<T> data, Format format, CentroidTotals* keys,
                                  CopyResults results) {
  const size_t c = gpu::warp_in_grid();
  if (c >= data.k) return;
  const CentroidTotals own = totals_of(data.centroid(c), data.centre, data.scale, data.dims,
                                       gpu::lane_index(), gpu::warp_size);
  const CentroidTotals key{gpu::sum_lanes<gpu::warp_size>(own.square),
                           gpu::sum_lanes<gpu::warp_size>(own.hash)};
  if (gpu::lane_index() != 0) return;
  keys[c] = key;
  if (c % format.tile_size() == 0) results.tile_norms[c / format.tile_size()] = 0;
  if (c == 0) *results.state = {{0, format.absolute_error}, 0};
}

struct Rank {
  u32 place;  ///< In order of norm.
  bool twin;  ///< An earlier centroid equals it.
};

/// For a warp.
template <class T>
__device__ Rank rank_centroid(const Data<T>& data, const CentroidTotals* keys, u32 c) {
  const CentroidTotals own = keys[c];
  u32 place = 0;
  u32 twin = no_label;
#pragma unroll 4
  for (u32 other = gpu::lane_index(); other < data.k; other += gpu::warp_size) {
    const CentroidTotals key = keys[other];
    place += key.square < own.square || (key.square == own.square && other < c) ? 1 : 0;
    if (key.hash == own.hash && other < c) twin = lesser(twin, other);
  }
  twin = gpu::fold_lanes<gpu::warp_size>(twin, [](u32 a, u32 b) { return lesser(a, b); });
  bool equal = twin != no_label;
  for (u32 j = gpu::lane_index(); equal && j < data.dims; j += gpu::warp_size) {
    equal = data.centroid(c)[j] == data.centroid(twin)[j];
  }
  return {gpu::sum_lanes<gpu::warp_size>(place), __all_sync(gpu::whole_warp, equal) != 0};
}

/// Floats that are not negative are in the order of their bits.
__device__ inline void raise_to(float* largest, float value) {
  if (value > gpu::latest(largest))
    atomicMax(reinterpret_cast<int*>(largest), __float_as_int(value));
}

/// A warp for each centroid, and for each place of padding.
template <class T, class Format>
__global__ void copy_centroids(Data<T> data, Format format, const CentroidTotals* keys,
                               CopyResults results) {
  const auto c = static_cast<u32>(gpu::warp_in_grid());
  if (c >= data.k) {
    if (c < format.padded_k && gpu::lane_index() == 0) format.store_half_norm(c, never_score);
    return;
  }
  const Rank rank = rank_centroid(data, keys, c);
  const u32 place = format.sorted() ? rank.place : c;
  const double square = keys[c].square;
  const bool out = rank.twin || !(square < double{far_norm} * far_norm);
  double lost = 0;
#pragma unroll 4
  for (u32 j = gpu::lane_index(); j < data.dims; j += gpu::warp_size) {
    const double value =
        out ? 0 : (__ldg(data.centroid(c) + j) - __ldg(data.centre + j)) * data.scale;
    lost = add_square(lost, value, format.store(place, j, value));
  }
  const float error = __double2float_ru(std::sqrt(gpu::sum_lanes<gpu::warp_size>(lost)));
  if (gpu::lane_index() != 0) return;
  results.order[place] = c;
  format.store_half_norm(place, out ? never_score : static_cast<float>(square / 2));
  if (out) return;
  const float norm = __double2float_ru(std::sqrt(square));
  raise_to(results.tile_norms + (place / format.tile_size()), norm);
  if (error > format.absolute_error) {
    raise_to(&results.state->error.relative, (error - format.absolute_error) / norm);
  }
}

class CentroidCopier {
 public:
  explicit CentroidCopier(size_t padded_k)
      : keys_(padded_k), state_(1), tile_norms_(padded_k), order_(padded_k) {}

  template <class T, class Format>
  [[nodiscard]] CopyResults copy(const Data<T>& data, const Format& format) const {
    constexpr u32 warps = 4;
    const unsigned blocks = gpu::blocks_for(format.padded_k, warps);
    const CopyResults results{state_.data(), tile_norms_.data(), order_.data()};
    measure_centroids<<<blocks, warps * gpu::warp_size>>>(data, format, keys_.data(), results);
    copy_centroids<<<blocks, warps * gpu::warp_size>>>(data, format, keys_.data(), results);
    return results;
  }

 private:
  gpu::Buffer<CentroidTotals> keys_;
  gpu::Buffer<RoundState> state_;
  gpu::Buffer<float> tile_norms_;
  gpu::Buffer<u32> order_;
};

}  // namespace assay::kmeans
