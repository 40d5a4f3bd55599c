// Half-precision copies, stored in the order in which tensor cores read them.
#pragma once

#include <cuda_fp16.h>

#include "gpu/kmeans/data.cuh"

namespace assay::kmeans {

/// The columns that one tensor-core step multiplies.
inline constexpr u32 step_columns = 16;
inline constexpr u32 step_words = step_columns / 2;
inline constexpr u32 point_tile_rows = 256;
/// Centroids in a tile. A narrower tile is used only when it holds them all.
inline constexpr u32 widest_tile = 128;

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

/// A centroid's first step holds its half norm, in pieces that these weights add up to float32's
/// precision. The other steps are negated, so the tensor cores' sum is the score itself.
inline constexpr u32 norm_pieces = 4;
__device__ inline float piece_weight(u32 piece) {
  // Each piece has 11 bits, and the last weight is the least normal half.
  return fmaxf(ldexpf(0x1p15F, -11 * static_cast<int>(piece)), 0x1p-14F);
}
/// What the pieces can leave over.
inline constexpr double half_norm_floor = 0x1p-27;

/// Word `word` of a row of the weights, which stands in for a point in that first step.
__device__ inline u32 weight_word(u32 word) {
  if (2 * word >= norm_pieces) return 0;
  return __half_as_ushort(piece_weight(2 * word)) |
         (u32{__half_as_ushort(piece_weight((2 * word) + 1))} << 16);
}

struct HalfCentroids {
  HalfMatrix matrix;
  u32 padded_k;
  float absolute_error;

  [[nodiscard]] __device__ u32 tile_size() const { return matrix.tile_rows; }
  [[nodiscard]] __device__ bool sorted() const { return matrix.tile_rows == widest_tile; }

  __device__ double store(size_t c, u32 j, double value) const {
    return -__half2float(at(c, step_columns + j) = __double2half(-value));
  }

  __device__ void store_half_norm(size_t c, float value) const {
    constexpr float largest = 65504;  // Its weight puts this above any real score.
    constexpr float least = 0x1p-14F;
    value = fminf(value, largest * piece_weight(0));
    for (u32 piece = 0; piece < norm_pieces; ++piece) {
      const float wanted = value / piece_weight(piece);
      // A subnormal piece would make the tensor core round as if it were larger.
      at(c, piece) = __float2half(fabsf(wanted) < least ? 0 : wanted);
      value -= __half2float(at(c, piece)) * piece_weight(piece);
    }
  }

  [[nodiscard]] __device__ __half& at(size_t c, u32 column) const {
    return reinterpret_cast<__half*>(matrix.block(c, column / 8))[((c % 8) * 8) + (column % 8)];
  }
};

/// A point's norm, and how far its copy is off.
struct alignas(8) PointFacts {
  float norm;
  float error;
};

/// For a warp: rows `first` to `first` + 7, a block at a time.
template <class T>
__device__ void copy_eight_points(const Data<T>& data, const HalfMatrix& matrix, size_t first,
                                  PointFacts* facts, BitRange<T>& own) {
  const size_t row = first + (gpu::lane_index() / 4);
  const T* __restrict__ x = data.point(lesser(row, data.n - 1));
  const auto coordinate = [&](u32 j) {
    const u32 at = lesser(j, data.dims - 1);
    const T raw = __ldg(x + at);
    own.include(raw);
    const float value = framed(raw, __ldg(data.centre + at), data.scale);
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

  // The small terms cover the rounding of `framed`, squares that underflow, and subnormal halves.
  const float norm = std::sqrt(gpu::sum_lanes<4>(square)) + 0x1p-50F;
  error = std::sqrt(gpu::sum_lanes<4>(error)) + (0x1p-23F * norm) +
          (static_cast<float>(data.dims) * 0x1p-36F);
  if (gpu::lane_index() % 4 == 0) facts[row] = {norm, error};
}

template <class T>
__global__ void copy_points(Data<T> data, u32* words, u32 steps, PointFacts* facts,
                            BitRange<T>* range) {
  BitRange<T> own;
  for (size_t first = ((size_t{blockIdx.x} * blockDim.x) + threadIdx.x) / gpu::warp_size * 8;
       first < data.n; first += gpu::warps_in_grid() * 8) {
    copy_eight_points(data, {words, point_tile_rows, steps}, first, facts, own);
  }
  merge_into(own, range);
}

}  // namespace assay::kmeans
