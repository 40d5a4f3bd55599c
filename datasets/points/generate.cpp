#include "datasets/points/generate.hpp"

#include <limits>

#include "datasets/base/multiversion.hpp"
#include "datasets/base/random.hpp"

namespace assay {
namespace {

enum PointStream : u8 { coordinates, centres, membership };

template <class T>
void fill_uniform(T* values, size_t begin, size_t end, size_t dims, u64 seed) {
  constexpr int digits = std::numeric_limits<T>::digits;
  const Random random(seed, coordinates);
  for (size_t at = begin * dims; at < end * dims; ++at) {
    *values++ = static_cast<T>(static_cast<i64>(random.bits(at) >> (64 - digits))) /
                static_cast<T>(i64{1} << digits);
  }
}

template <class T>
void fill_blobs(T* values, size_t begin, size_t end, size_t dims, size_t blobs, u64 seed) {
  const Random noise(seed, coordinates);
  const Random centre(seed, centres);
  const Random blob_of(seed, membership);
  for (size_t i = begin; i < end; ++i) {
    const size_t blob = blob_of.below(i, blobs);
    for (size_t j = 0; j < dims; ++j) {
      const double middle = (20 * centre.unit((blob * dims) + j)) - 10;
      values[((i - begin) * dims) + j] = static_cast<T>(middle + noise.bell((i * dims) + j));
    }
  }
}

template <class Fill>
Points generate(size_t n, size_t dims, Dtype dtype, const Ranks& ranks, Fill fill) {
  Points points = Points::allocate(ranks.share_of(n), n, dims, dtype);
  const size_t block = ceil_div(size_t{1} << 19, dims);
  with_type(dtype, [&]<class T>(T) {
    T* values = points.values.as<T>().data();
#pragma omp parallel for schedule(dynamic) if (points.n > block)
    for (size_t i = 0; i < points.n; i += block) {
      fill(values + (i * dims), points.first + i, points.first + lesser(points.n, i + block));
    }
  });
  return points;
}

}  // namespace

Points uniform_points(size_t n, size_t dims, Dtype dtype, u64 seed, const Ranks& ranks) {
  return generate(n, dims, dtype, ranks, [&](auto* values, size_t begin, size_t end) {
    multiversion([&] { fill_uniform(values, begin, end, dims, seed); });
  });
}

Points blob_points(size_t n, size_t dims, size_t blobs, Dtype dtype, u64 seed, const Ranks& ranks) {
  return generate(n, dims, dtype, ranks, [&](auto* values, size_t begin, size_t end) {
    multiversion([&] { fill_blobs(values, begin, end, dims, blobs, seed); });
  });
}

}  // namespace assay
