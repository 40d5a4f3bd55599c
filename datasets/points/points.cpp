#include "datasets/points/points.hpp"

#include <algorithm>
#include <cmath>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/subsample.hpp"

namespace assay {

Points Points::allocate(size_t n, size_t dims, Dtype dtype) {
  const std::string what = fmt::format("{} x {} points", n, dims);
  require_memory(
      static_cast<double>(n) * static_cast<double>(dims) * static_cast<double>(size_of(dtype)),
      what);
  if (n > max_rows || dims > max_dims) {
    fail(Exit::limit, "{} are past the limit of {} rows and {} columns", what, max_rows, max_dims);
  }
  Points points{n, dims, dtype, SharedMemory(n * dims * size_of(dtype), what), {}, {}};
  for (size_t j = 0; j < dims; ++j) points.names.push_back(default_column_name(j));
  return points;
}

void Points::keep_sample(size_t count, u64 seed) {
  if (count >= n) return;
  const size_t row_bytes = dims * size_of(dtype);
  SharedMemory kept(count * row_bytes, "the sample");
  auto out = kept.bytes().begin();
  for (const size_t row : subsample(n, count, seed)) {
    out = std::copy_n(&values.bytes()[row * row_bytes], row_bytes, out);
  }
  values = std::move(kept);
  n = count;
}

std::string default_column_name(size_t column) { return fmt::format("x{}", column + 1); }

const char* unusable_because(double value, Dtype dtype) {
  if (std::abs(value) <= largest_usable(dtype)) return nullptr;
  if (!std::isfinite(value)) return "is not a finite number";
  return std::abs(value) > max_magnitude ? "is past the largest usable magnitude, 1e140"
                                         : "is too large for --dtype f32";
}

}  // namespace assay
