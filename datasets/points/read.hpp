#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/points/points.hpp"

namespace assay {

/// What the user said about a point file. Whatever is unset is worked out from the file.
struct ReadOptions {
  std::vector<std::string> columns{};  ///< Names or numbers from 1.
  std::vector<std::string> drop{};
  std::optional<Dtype> dtype{};
  std::optional<char> delimiter{};
  std::optional<char> decimal{};
  std::optional<bool> header{};
  /// The columns that the file should have. A first row of these names is a header, and a file
  /// with this many columns has no row numbers.
  std::vector<std::string> known_names{};
  const Ranks* ranks = &alone;  ///< Each keeps only its share of the rows.
  bool sampled = false;         ///< If so, a file that is mapped may be larger than memory.
};

/// A .npy file or a text table, gzipped or not. "-" is standard input.
Points read_points(const std::string& path, const ReadOptions& options = {});
void write_npy(const std::string& path, const Points& points);

}  // namespace assay
