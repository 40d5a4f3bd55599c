#include "datasets/points/points.hpp"

#include <cmath>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"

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

std::string default_column_name(size_t column) { return fmt::format("x{}", column + 1); }

const char* unusable_because(double value, Dtype dtype) {
  if (std::abs(value) <= largest_usable(dtype)) return nullptr;
  if (!std::isfinite(value)) return "is not a finite number";
  return std::abs(value) > max_magnitude ? "is past the largest usable magnitude, 1e140"
                                         : "is too large for --dtype f32";
}

}  // namespace assay
