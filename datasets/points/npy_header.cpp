// NumPy's .npy: a magic string, a version, a header length, a Python dict, then the values.
#include "datasets/points/npy_header.hpp"

#include <array>
#include <charconv>
#include <cstring>

#include "datasets/base/fail.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

template <class T>
void decode(const char* bytes, std::span<double> values) {
  for (size_t i = 0; i < values.size(); ++i) {
    T value{};
    std::memcpy(&value, bytes + (i * sizeof(T)), sizeof(T));
    values[i] = static_cast<double>(value);
  }
}

NpyDecoder decoder_for(std::string_view type) {
  constexpr std::array<std::pair<std::string_view, NpyDecoder>, 11> decoders{{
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

std::string read_dict(InputFile& file) {
  constexpr u32 longest = 4096;
  std::array<char, 8> magic{};
  file.read(magic);
  u32 length = 0;
  file.read({reinterpret_cast<char*>(&length), magic[6] == 1 ? 2U : 4U});
  std::string dict(std::min(length, longest), ' ');
  if (std::string_view(magic.data(), 6) != "\x93NUMPY" || file.read(dict) != length) {
    fail(Exit::usage, "{} is not a .npy file of a plain array", file.name());
  }
  std::erase(dict, ' ');
  return dict;
}

/// What stands between `before` and the next `end`; empty if either is absent.
std::string_view text_after(std::string_view dict, std::string_view before, char end) {
  const size_t at = dict.find(before);
  if (at == npos) return {};
  dict.remove_prefix(at + before.size());
  return dict.substr(0, dict.contains(end) ? dict.find(end) : 0);
}

/// Empty if it is not a list of counts.
std::vector<size_t> parse_shape(std::string_view text) {
  if (text.ends_with(',')) text.remove_suffix(1);
  Fields fields;
  if (!split(text, ',', fields)) return {};
  std::vector<size_t> shape;
  for (std::string_view field : fields) {
    if (field.ends_with('L')) field.remove_suffix(1);  // As Python 2 wrote it.
    const auto [end, error] = std::from_chars(field.begin(), field.end(), shape.emplace_back());
    if (error != std::errc() || end != field.end()) return {};
  }
  return shape;
}

}  // namespace

NpyHeader read_npy_header(InputFile& file) {
  const std::string dict = read_dict(file);
  const std::string_view type = text_after(dict, "'descr':'", '\'');
  if (type.find_first_of("<>|=") != 0 || decoder_for(type.substr(1)) == nullptr) {
    fail(Exit::usage, "{} must hold float32, float64 or integers; convert it with astype",
         file.name());
  }
  std::vector<size_t> shape = parse_shape(text_after(dict, "'shape':(", ')'));
  if (shape.empty() || shape.size() > 2) {
    fail(Exit::usage, "{} must have one or two dimensions", file.name());
  }
  shape.resize(2, 1);
  if (shape[0] == 0 || shape[1] == 0) {
    fail(Exit::usage, "{} is empty: {} x {}", file.name(), shape[0], shape[1]);
  }
  return {std::string(type.substr(1)),
          decoder_for(type.substr(1)),
          static_cast<size_t>(type[2] - '0'),
          type[0] == '>',
          dict.contains("'fortran_order':True"),
          shape[0],
          shape[1]};
}

}  // namespace assay
