#pragma once

#include "datasets/io/input_file.hpp"

namespace assay {

/// A .npy file's first byte, with which no UTF-8 text begins.
inline constexpr u8 npy_mark = 0x93;

/// Converts little-endian items.
using NpyDecoder = void (*)(const char* bytes, std::span<double> values);

struct NpyHeader {
  std::string type;  ///< Such as "f4".
  NpyDecoder decode = nullptr;
  size_t item_size = 0;
  bool big_endian = false;
  bool by_column = false;
  size_t n = 0;
  size_t dims = 1;
};

/// Leaves `file` at the first value.
NpyHeader read_npy_header(InputFile& file);

}  // namespace assay
