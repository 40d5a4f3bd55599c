// The values of a .npy file.
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/io/growing_memory.hpp"
#include "datasets/points/columns.hpp"
#include "datasets/points/formats.hpp"
#include "datasets/points/npy_header.hpp"

namespace assay {
namespace {

/// Where the values lie: in the file, or in `spool` if they come through gzip or a pipe.
Region find_values(InputFile& file, const NpyHeader& header, std::optional<GrowingMemory>& spool) {
  const double promised = static_cast<double>(header.n) * static_cast<double>(header.dims) *
                          static_cast<double>(header.item_size);
  std::optional<Region> values = file.rest();
  if (!values) {
    require_memory(promised,
                   fmt::format("{}, a {} x {} array,", file.name(), header.n, header.dims));
    spool.emplace(file.name());
    std::vector<char> buffer(size_t{1} << 17);
    while (const size_t count = file.read(buffer)) {
      spool->append(std::span(buffer).first(count));
      if (static_cast<double>(spool->region().size) > promised) break;
      require_memory_for_file(spool->region().size, 0, file.name());
    }
    values = spool->region();
  }
  const auto present = static_cast<double>(values->size);
  if (present != promised) {
    fail(Exit::usage, "{}: a {} x {} array needs {:.0f} bytes, and the file has {}", file.name(),
         header.n, header.dims, promised,
         present > promised ? "more" : std::to_string(values->size));
  }
  return *values;
}

/// Gives a table its share of the file's values, a piece to a thread.
template <class T>
class ArrayReader {
 public:
  ArrayReader(std::string path, const NpyHeader& header, Region file,
              const std::vector<size_t>& used, Points& points)
      : path_(std::move(path)),
        header_(header),
        file_(file),
        place_(header.dims, unused),
        points_(&points) {
    for (size_t j = 0; j < used.size(); ++j) place_[used[j]] = j;
    in_order_ = !header.by_column && used.size() == header.dims && std::ranges::is_sorted(used);
  }

  /// Maps the file if it holds just what the table would, and else copies it.
  void read() const {
    const size_t row_bytes = header_.dims * header_.item_size;
    if (in_order_ && !header_.big_endian && header_.type == fmt::format("f{}", sizeof(T)) &&
        file_.offset % sizeof(T) == 0) {
      points_->values = SharedMemory::map_of(
          {file_.descriptor, file_.offset + (points_->first * row_bytes), points_->n * row_bytes},
          false);
      check_mapped();
      return;
    }
    *points_ =
        Points::allocate({points_->first, points_->n}, header_.n, points_->dims, points_->dtype);
    // The stretches of the file that hold this rank's rows.
    const size_t stretches = header_.by_column ? header_.dims : 1;
    const size_t stride = header_.dims / stretches;
    const size_t pieces = ceil_div(points_->n * stride, piece);
    in_parallel(stretches * pieces, [&](size_t index) {
      const size_t begin = (index / pieces * header_.n) + (points_->first * stride);
      const size_t skipped = index % pieces * piece;
      copy(begin + skipped, begin + std::min(points_->n * stride, skipped + piece));
    });
  }

 private:
  static constexpr size_t unused = max_columns;
  static constexpr size_t piece = size_t{1} << 20;

  void check_mapped() const {
    const std::span<const T> values = points_->values.as<T>();
    const auto largest = static_cast<T>(largest_usable(points_->dtype));
    in_parallel(ceil_div(values.size(), piece), [&](size_t index) {
      const size_t end = std::min(values.size(), (index + 1) * piece);
      T unusable = 0;
#pragma omp simd reduction(+ : unusable)
      for (size_t at = index * piece; at < end; ++at)
        unusable += std::abs(values[at]) <= largest ? T{0} : T{1};
      for (size_t at = index * piece; at < end && unusable > 0; ++at) {
        check(values[at], points_->first + (at / header_.dims), at % header_.dims);
      }
    });
  }

  void check(double value, size_t row, size_t column) const {
    if (const char* reason = unusable_because(value, points_->dtype)) {
      fail(Exit::usage, "{}, row {}, column {}: {} {}", path_, row + 1, column + 1, value, reason);
    }
  }

  /// The file's values from `first` to `end` - 1.
  void copy(size_t first, size_t end) const {
    std::vector<char> bytes;
    for (std::vector<double> values; first < end; first += values.size()) {
      values.resize(std::min<size_t>(end - first, 1 << 14));
      bytes.resize(values.size() * header_.item_size);
      const auto offset = static_cast<off_t>(file_.offset + (first * header_.item_size));
      if (pread(file_.descriptor, bytes.data(), bytes.size(), offset) != std::ssize(bytes)) {
        fail(Exit::usage, "cannot read {}: {}", path_, system_reason());
      }
      for (size_t at = 0; header_.big_endian && at < bytes.size(); at += header_.item_size) {
        std::reverse(&bytes[at], &bytes[at] + header_.item_size);
      }
      header_.decode(bytes.data(), values);
      if (!store_run(first, values)) store_each(first, values);
    }
  }

  /// The usual case, which vectorises. False if it does not apply.
  [[nodiscard]] bool store_run(size_t first, std::span<const double> values) const {
    if (!in_order_) return false;
    T* out = points_->values.as<T>().data() + (first - (points_->first * header_.dims));
    double unusable = 0;
#pragma omp simd reduction(+ : unusable)
    for (size_t i = 0; i < values.size(); ++i) {
      unusable += std::abs(values[i]) <= largest_usable(points_->dtype) ? 0 : 1;
      out[i] = static_cast<T>(values[i]);
    }
    return unusable == 0;
  }

  void store_each(size_t first, std::span<const double> values) const {
    const size_t run = header_.by_column ? header_.n : header_.dims;
    size_t outer = first / run;
    size_t inner = first % run;
    const size_t& row = header_.by_column ? inner : outer;
    const size_t& column = header_.by_column ? outer : inner;
    for (const double value : values) {
      if (place_[column] != unused) {
        check(value, row, column);
        points_->values.as<T>()[((row - points_->first) * points_->dims) + place_[column]] =
            static_cast<T>(value);
      }
      if (++inner == run) {
        inner = 0;
        ++outer;
      }
    }
  }

  std::string path_;
  NpyHeader header_;
  Region file_;
  std::vector<size_t> place_;  ///< Where each of the file's columns goes.
  Points* points_;
  bool in_order_ = false;
};

}  // namespace

Points read_npy(InputFile file, const ReadOptions& options) {
  const std::string& path = file.name();
  const NpyHeader header = read_npy_header(file);
  std::optional<GrowingMemory> spool;
  const Region values = find_values(file, header, spool);
  require_columns(header.dims, path);
  std::vector<Column> columns(header.dims);
  for (size_t j = 0; j < header.dims; ++j) columns[j].name = default_column_name(j);
  const std::vector<size_t> used = choose_columns(columns, options, path);
  const Dtype own = header.type == "f4" ? Dtype::f32 : Dtype::f64;
  Points points = Points::outline(options.ranks->share_of(header.n), header.n, used.size(),
                                  options.dtype.value_or(own));
  if (!options.sampled) {
    require_memory(static_cast<double>(points.n * points.dims * size_of(points.dtype)),
                   fmt::format("{} x {} points", points.n, points.dims));
  }
  with_type(points.dtype,
            [&]<class T>(T) { ArrayReader<T>(path, header, values, used, points).read(); });
  points.notes.push_back(fmt::format("read {} rows of a NumPy array of {}", header.n, header.type));
  name_columns(points, columns, used);
  return points;
}

void write_npy(const std::string& path, const Points& points) {
  constexpr u8 dict_size = 118;  // The values then start at byte 128.
  const std::string dict =
      fmt::format("{{'descr': '<f{}', 'fortran_order': False, 'shape': ({}, {}), }}",
                  size_of(points.dtype), points.n, points.dims);
  AtomicFile file(path);
  file.write(fmt::format("\x93NUMPY\1{0}{1:c}{0}{2:<{3}}\n", '\0', dict_size, dict, dict_size - 1));
  file.write({points.values.as<char>().data(), points.values.bytes().size()});
  file.commit();
}

}  // namespace assay
