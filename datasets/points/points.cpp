#include "datasets/points/points.hpp"

#include <algorithm>
#include <cmath>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/subsample.hpp"
#include "datasets/text/columns.hpp"

namespace assay {

Points Points::outline(Share share, size_t whole, size_t dims, Dtype dtype) {
  if (whole > max_rows || dims > max_columns) {
    fail(Exit::limit, "{} x {} points are past the limit of {} rows and {} columns", whole, dims,
         max_rows, max_columns);
  }
  Points points{share.count, dims, dtype, {}, {}, {}, share.first, whole};
  for (size_t j = 0; j < dims; ++j) points.names.push_back(default_column_name(j));
  return points;
}

Points Points::allocate(Share share, size_t whole, size_t dims, Dtype dtype) {
  Points points = outline(share, whole, dims, dtype);
  points.values = SharedMemory(share.count * dims * size_of(dtype),
                               fmt::format("{} x {} points", share.count, dims));
  return points;
}

void Points::keep_sample(size_t count, u64 seed, const Ranks& ranks) {
  if (count >= whole) return;
  std::vector<size_t> rows = subsample(whole, count, seed);
  std::erase_if(rows, [&](size_t row) { return row - first >= n; });
  const size_t row_bytes = dims * size_of(dtype);
  SharedMemory kept(rows.size() * row_bytes, "the sample");
  auto out = kept.bytes().begin();
  for (const size_t row : rows)
    out = std::copy_n(&values.bytes()[(row - first) * row_bytes], row_bytes, out);
  values = std::move(kept);
  align_shares(ranks);
}

void Points::align_shares(const Ranks& ranks) {
  const size_t row_bytes = dims * size_of(dtype);
  const Seams seams = find_seams(ranks, values.bytes(), share_rows * row_bytes);
  if (seams.head > 0 || !seams.tail.empty()) {
    const auto kept = values.bytes().subspan(seams.head);
    SharedMemory aligned(kept.size() + seams.tail.size(), "the points");
    std::ranges::copy(seams.tail, std::ranges::copy(kept, aligned.bytes().begin()).out);
    values = std::move(aligned);
  }
  n = values.bytes().size() / row_bytes;
  first = seams.begin / row_bytes;
  whole = seams.whole / row_bytes;
}

std::vector<double> Points::fetch_rows(std::span<const size_t> rows, const Ranks& ranks) const {
  std::vector<i64> bits(rows.size() * dims);  // Zero on all but one rank, so a sum delivers them.
  with_type(dtype, [&]<class T>(T) {
    for (size_t i = 0; i < rows.size(); ++i) {
      if (rows[i] - first >= n) continue;
      std::ranges::transform(values.as<T>().subspan((rows[i] - first) * dims, dims),
                             &bits[i * dims], bits_as<i64, double>);
    }
  });
  ranks.sum(bits);
  std::vector<double> found(bits.size());
  std::ranges::transform(bits, found.begin(), bits_as<double, i64>);
  return found;
}

std::string default_column_name(size_t column) { return fmt::format("x{}", column + 1); }

const char* unusable_because(double value, Dtype dtype) {
  if (std::abs(value) <= largest_usable(dtype)) return nullptr;
  if (!std::isfinite(value)) return "is not a finite number";
  return std::abs(value) > max_magnitude ? "is past the largest usable magnitude, 1e140"
                                         : "is too large for --dtype f32";
}

}  // namespace assay
