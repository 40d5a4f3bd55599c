// NumPy's .npy: a magic string, a version, a header length, a Python dict, then the values.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <regex>

#include "datasets/base/fail.hpp"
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
                      shape.length(2) == 0 ? 1 : std::stoul(shape.str(2))};
  const u64 present = std::filesystem::file_size(path) - static_cast<u64>(file.tellg());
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

/// Reads the next `values.size()` values of the file.
void read_values(std::istream& file, const Header& header, std::span<double> values) {
  std::vector<char> bytes(values.size() * header.item_size);
  file.read(bytes.data(), std::ssize(bytes));
  for (size_t at = 0; header.big_endian && at < bytes.size(); at += header.item_size) {
    std::reverse(&bytes[at], &bytes[at] + header.item_size);
  }
  decoder_for(header.type)(bytes.data(), values);
}

template <class T>
void read_table(std::istream& file, const Header& header, const std::vector<size_t>& used,
                Points& points, const std::string& path) {
  constexpr size_t unused = max_dims;
  std::vector<size_t> place(header.dims, unused);
  for (size_t j = 0; j < used.size(); ++j) place[used[j]] = j;
  const std::span<T> table = points.values.as<T>();
  size_t row = 0;
  size_t column = 0;
  size_t& inner = header.by_column ? row : column;
  size_t& outer = header.by_column ? column : row;
  const size_t run = header.by_column ? header.n : header.dims;
  std::vector<double> batch;
  for (size_t left = header.n * header.dims; left > 0; left -= batch.size()) {
    batch.resize(std::min<size_t>(left, 1 << 14));
    read_values(file, header, batch);
    if (!file) fail(Exit::usage, "cannot read {}: {}", path, system_reason());
    for (const double value : batch) {
      if (place[column] != unused) {
        if (const char* reason = unusable_because(value, points.dtype)) {
          fail(Exit::usage, "{}, row {}, column {}: {} {}", path, row + 1, column + 1, value,
               reason);
        }
        table[(row * points.dims) + place[column]] = static_cast<T>(value);
      }
      if (++inner == run) {
        inner = 0;
        ++outer;
      }
    }
  }
}

}  // namespace

Points read_npy(const std::string& path, const ReadOptions& options) {
  std::ifstream file(path, std::ios::binary);
  if (!file) fail(Exit::usage, "cannot open {}: {}", path, system_reason());
  const Header header = read_header(file, path);
  std::vector<Column> columns(header.dims);
  for (size_t j = 0; j < header.dims; ++j) columns[j].name = default_column_name(j);
  const std::vector<size_t> used = choose_columns(columns, options, path);
  const Dtype own = header.type == "f4" ? Dtype::f32 : Dtype::f64;
  Points points = Points::allocate(header.n, used.size(), options.dtype.value_or(own));
  with_type(points.dtype, [&]<class T>(T) { read_table<T>(file, header, used, points, path); });
  points.notes.push_back(fmt::format("read {} rows of a NumPy array of {}", header.n, header.type));
  name_columns(points, columns, used);
  return points;
}

}  // namespace assay
