// Half-precision copies, stored in the order in which tensor cores read them.
#pragma once

#include <cuda_fp16.h>

#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

/// The columns that one tensor-core step multiplies.
inline constexpr u32 step_columns = 16;
inline constexpr u32 step_words = step_columns / 2;
inline constexpr u32 point_tile_rows = 256;

/// Rows are cut into tiles, and a tile into steps. A step is blocks of 8 x 8 halves, left then
/// right, top down. So any run of a tile's steps is one bulk copy, and a block is one word a lane.
struct HalfMatrix {
  u32* words;
  u32 tile_rows;
  u32 steps;

  [[nodiscard]] __device__ const u32* step(size_t tile, u32 index) const {
    return words + (((tile * steps) + index) * tile_rows * step_words);
  }
  /// The block that holds `row` and columns 8 x `part` and on.
  [[nodiscard]] __device__ u32* block(size_t row, u32 part) const {
    const size_t within = ((row % tile_rows) / 8 * 64) + (size_t{part % 2} * 32);
    return words + (((row / tile_rows * steps) + (part / 2)) * tile_rows * step_words) + within;
  }
};

/// Negated, so that a product adds to a half norm to make a score.
struct HalfCentroids {
  HalfMatrix matrix;
  float* half_norms;
  u32 padded_k;
  float absolute_error;

  __device__ double store(size_t c, u32 j, double value) const {
    const __half copy = __double2half(-value);
    reinterpret_cast<__half*>(matrix.block(c, j / 8))[((c % 8) * 8) + (j % 8)] = copy;
    return -__half2float(copy);
  }
  __device__ void store_half_norm(size_t c, float value) const { half_norms[c] = value; }
};

/// A point's norm, and how far its copy is off.
struct alignas(8) PointFacts {
  float norm;
  float error;
};

/// A warp for each 8 rows, which makes a block at a time.
template <class T>
__global__ void copy_points(Data<T> data, u32* words, u32 steps, PointFacts* facts) {
  const HalfMatrix matrix{words, point_tile_rows, steps};
  const size_t first = ((size_t{blockIdx.x} * blockDim.x) + threadIdx.x) / gpu::warp_size * 8;
  if (first >= data.n) return;
  const size_t row = first + (gpu::lane_index() / 4);
  const T* __restrict__ x = data.point(lesser(row, data.n - 1));
  const auto coordinate = [&](u32 j) {
    const u32 at = lesser(j, data.dims - 1);
    const float value = framed(__ldg(x + at), __ldg(data.centre + at), data.scale);
    return j < data.dims ? fminf(fmaxf(value, -far_norm), far_norm) : 0;
  };
  float square = 0;
  float error = 0;
#pragma unroll 4
  for (u32 part = 0; part < (data.dims + 7) / 8; ++part) {
    const u32 j = (part * 8) + (gpu::lane_index() % 4 * 2);
    const float2 pair{coordinate(j), coordinate(j + 1)};
    const __half2 copy = __float22half2_rn(pair);
    const float2 lost{pair.x - __low2float(copy), pair.y - __high2float(copy)};
    square += (pair.x * pair.x) + (pair.y * pair.y);
    error += (lost.x * lost.x) + (lost.y * lost.y);
    reinterpret_cast<__half2*>(matrix.block(first, part))[gpu::lane_index()] = copy;
  }
  // The small terms cover squares that underflow, and the rounding of `framed`.
  const float norm = std::sqrt(gpu::sum_lanes<4>(square)) + 0x1p-50F;
  error = std::sqrt(gpu::sum_lanes<4>(error)) + (0x1p-23F * norm) + 0x1p-50F;
  if (gpu::lane_index() % 4 == 0) facts[row] = {norm, error};
}

}  // namespace assay::kmeans
