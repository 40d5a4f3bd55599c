// NumPy's .npy: a magic string, a version, a header length, a Python dict, then the values.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <regex>

#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/points/columns.hpp"
#include "datasets/points/read.hpp"

namespace assay {
namespace {

using Decoder = void (*)(const char* bytes, std::span<double> values);

template <class T>
void decode(const char* bytes, std::span<double> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    T value{};
    std::memcpy(&value, bytes + (i * sizeof(T)), sizeof(T));
    values[i] = static_cast<double>(value);
  }
}

Decoder decoder_for(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, Decoder>, 11> decoders{{
      {"f4", decode<float>},
      {"f8", decode<double>},
      {"b1", decode<u8>},
      {"u1", decode<u8>},
      {"u2", decode<u16>},
      {"u4", decode<u32>},
      {"u8", decode<u64>},
      {"i1", decode<std::int8_t>},
      {"i2", decode<i16>},
      {"i4", decode<i32>},
      {"i8", decode<i64>},
  }};
  for (const auto& [name, decoder] : decoders) {
    if (name == type) return decoder;
  }
  return nullptr;
}

struct Header {
  std::string type;
  size_t item_size = 0;
  bool big_endian = false;
  bool by_column = false;
  size_t n = 0;
  size_t dims = 1;
  size_t offset = 0;  ///< Of the values.
};

std::string read_dict(std::istream& file, const std::string& path) {
  constexpr u32 longest = 4096;
  std::array<char, 8> magic{};
  file.read(magic.data(), magic.size());
  u32 length = 0;
  file.read(reinterpret_cast<char*>(&length), magic[6] == 1 ? 2 : 4);
  std::string dict(std::min(length, longest), ' ');
  file.read(dict.data(), std::ssize(dict));
  if (!file || std::string_view(magic.data(), 6) != "\x93NUMPY" || length > longest) {
    fail(Exit::usage, "{} is not a .npy file of a plain array", path);
  }
  return dict;
}

Header read_header(std::istream& file, const std::string& path) {
  const std::string dict = read_dict(file, path);
  std::smatch type;
  if (!std::regex_search(dict, type, std::regex(R"('descr': *'([<>|=])(.\d)')")) ||
      decoder_for(type.str(2)) == nullptr) {
    fail(Exit::usage, "{} must hold float32, float64 or integers; convert it with astype", path);
  }
  std::smatch shape;
  if (!std::regex_search(dict, shape, std::regex(R"('shape': *\((\d{1,18}), *(\d{0,18}),? *\))"))) {
    fail(Exit::usage, "{} must have one or two dimensions", path);
  }
  const Header header{type.str(2),
                      std::stoul(type.str(2).substr(1)),
                      type.str(1) == ">",
                      std::regex_search(dict, std::regex("'fortran_order': *True")),
                      std::stoul(shape.str(1)),
                      shape.length(2) == 0 ? 1 : std::stoul(shape.str(2)),
                      static_cast<size_t>(file.tellg())};
  const u64 present = std::filesystem::file_size(path) - header.offset;
  const u128 promised = u128{header.n} * header.dims * header.item_size;
  if (promised == 0) fail(Exit::usage, "{} is empty: {} x {}", path, header.n, header.dims);
  if (promised != present) {
    fail(Exit::usage, "{}: a {} x {} array needs {} bytes, and the file has {}", path, header.n,
         header.dims, promised, present);
  }
  if (header.dims > max_dims) {
    fail(Exit::limit, "{} has {} columns; the limit is {}", path, header.dims, max_dims);
  }
  return header;
}

/// Gives a table its share of the file's values, a piece to a thread.
template <class T>
class ArrayReader {
 public:
  ArrayReader(std::string path, const Header& header, const std::vector<size_t>& used,
              Points& points)
      : path_(std::move(path)), header_(header), place_(header.dims, unused), points_(&points) {
    for (size_t j = 0; j < used.size(); ++j) place_[used[j]] = j;
    in_order_ = !header.by_column && used.size() == header.dims && std::ranges::is_sorted(used);
  }

  /// Maps the file if it holds just what the table would, and else copies it.
  void read() const {
    const size_t row_bytes = header_.dims * header_.item_size;
    if (in_order_ && !header_.big_endian && header_.type == fmt::format("f{}", sizeof(T)) &&
        header_.offset % sizeof(T) == 0) {
      points_->values = SharedMemory::map_file(path_, header_.offset + (points_->first * row_bytes),
                                               points_->n * row_bytes);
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
  static constexpr size_t unused = max_dims;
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
    std::ifstream file(path_, std::ios::binary);
    file.seekg(static_cast<std::streamoff>(header_.offset + (first * header_.item_size)));
    std::vector<char> bytes;
    for (std::vector<double> values; first < end; first += values.size()) {
      values.resize(std::min<size_t>(end - first, 1 << 14));
      bytes.resize(values.size() * header_.item_size);
      if (!file.read(bytes.data(), std::ssize(bytes))) {
        fail(Exit::usage, "cannot read {}: {}", path_, system_reason());
      }
      for (size_t at = 0; header_.big_endian && at < bytes.size(); at += header_.item_size) {
        std::reverse(&bytes[at], &bytes[at] + header_.item_size);
      }
      decoder_for(header_.type)(bytes.data(), values);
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
  Header header_;
  std::vector<size_t> place_;  ///< Where each of the file's columns goes.
  Points* points_;
  bool in_order_ = false;
};

}  // namespace

Points read_npy(const std::string& path, const ReadOptions& options) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(Exit::usage, "cannot open {}: {}", path, system_reason());
  const Header header = read_header(file, path);
  std::vector<Column> columns(header.dims);
  for (size_t j = 0; j < header.dims; ++j) columns[j].name = default_column_name(j);
  const std::vector<size_t> used = choose_columns(columns, options, path);
  const Dtype own = header.type == "f4" ? Dtype::f32 : Dtype::f64;
  Points points = Points::outline(options.ranks->share_of(header.n), header.n, used.size(),
                                  options.dtype.value_or(own));
  with_type(points.dtype, [&]<class T>(T) { ArrayReader<T>(path, header, used, points).read(); });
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
