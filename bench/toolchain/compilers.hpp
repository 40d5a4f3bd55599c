// Which compiler a word names.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace assay {

/// Whose flags a word is among.
enum class Dialect : std::uint8_t { gnu, nvcc, msvc };

/// The last part of a path of either system.
std::string_view file_name(std::string_view path);

/// If `program` has a known compiler's name.
std::optional<Dialect> compiler_dialect(std::string_view program);

inline bool is_nvcc(std::string_view program) { return compiler_dialect(program) == Dialect::nvcc; }

}  // namespace assay
