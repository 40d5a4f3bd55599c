// Makes a filter's copies of the centroids, once a round.
#pragma once

#include "gpu/buffer.cuh"
#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

struct RoundState {
  CentroidLimits limits;  ///< Measured from this round's copies.
  u32 crowded = 0;        ///< How many rows the filter could not shortlist.
};

struct CentroidFacts {
  u64 hash;
  float norm;
  float half_norm;
  float error;
};

/// A warp for each centroid. `format.store(c, j, value)` returns what it could store.
template <class T, class Format>
__global__ void copy_centroids(Data<T> data, Format format, CentroidFacts* facts,
                               RoundState* state) {
  const size_t c = gpu::warp_in_grid();
  if (c == 0 && gpu::lane_index() == 0) *state = {{0, {0, format.absolute_error}}, 0};
  if (c >= data.k) return;
  const double* centroid = data.centroid(c);
  const CentroidTotals own =
      totals_of(centroid, data.centre, data.scale, data.dims, gpu::lane_index(), gpu::warp_size);
  const double square = gpu::sum_lanes<gpu::warp_size>(own.square);
  const u64 hash = gpu::sum_lanes<gpu::warp_size>(own.hash);
  const bool far = !(square < double{far_norm} * far_norm);
  double error = 0;
  for (u32 j = gpu::lane_index(); j < data.dims; j += gpu::warp_size) {
    const double value = far ? 0 : (centroid[j] - data.centre[j]) * data.scale;
    error = add_square(error, value, format.store(c, j, value));
  }
  error = gpu::sum_lanes<gpu::warp_size>(error);
  if (gpu::lane_index() != 0) return;
  facts[c] = {hash, far ? 0 : __double2float_ru(std::sqrt(square)),
              far ? never_score : static_cast<float>(square / 2),
              __double2float_ru(std::sqrt(error))};
}

/// A warp for each centroid: strikes it out if an earlier one equals it, and fills in `state`.
template <class T, class Format>
__global__ void admit_centroids(Data<T> data, Format format, const CentroidFacts* facts,
                                RoundState* state) {
  const size_t c = gpu::warp_in_grid();
  if (c >= format.padded_k) return;
  const CentroidFacts own = c < data.k ? facts[c] : CentroidFacts{0, 0, never_score, 0};
  u32 twin = no_label;
  for (u32 other = gpu::lane_index(); other < c && c < data.k; other += gpu::warp_size) {
    if (facts[other].hash == own.hash) twin = lesser(twin, other);
  }
  twin = gpu::fold_lanes<gpu::warp_size>(twin, [](u32 a, u32 b) { return lesser(a, b); });
  bool equal = twin != no_label;
  for (u32 j = gpu::lane_index(); equal && j < data.dims; j += gpu::warp_size) {
    equal = data.centroid(c)[j] == data.centroid(twin)[j];
  }
  equal = __all_sync(gpu::whole_warp, equal) != 0;
  if (gpu::lane_index() != 0) return;
  format.store_half_norm(c, equal ? never_score : own.half_norm);
  // Floats that are not negative are in the order of their bits.
  atomicMax(reinterpret_cast<int*>(&state->limits.largest_norm), __float_as_int(own.norm));
  if (own.error > format.absolute_error) {
    atomicMax(reinterpret_cast<int*>(&state->limits.error.relative),
              __float_as_int((own.error - format.absolute_error) / own.norm));
  }
}

class CentroidCopier {
 public:
  explicit CentroidCopier(size_t k) : facts_(k), state_(1) {}

  template <class T, class Format>
  RoundState* copy(const Data<T>& data, const Format& format) const {
    constexpr u32 warps = 4;
    const unsigned blocks = gpu::blocks_for(format.padded_k, warps);
    copy_centroids<<<blocks, warps * gpu::warp_size>>>(data, format, facts_.data(), state_.data());
    admit_centroids<<<blocks, warps * gpu::warp_size>>>(data, format, facts_.data(), state_.data());
    return state_.data();
  }

 private:
  gpu::Buffer<CentroidFacts> facts_;
  gpu::Buffer<RoundState> state_;
};

}  // namespace assay::kmeans
