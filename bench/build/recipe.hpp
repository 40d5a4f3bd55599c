// The commands that make a cell. CMake and Bazel both leave them to this, so neither's own flags
// can reach one.
#pragma once

#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "bench/toolchain/command.hpp"

namespace assay {

class Recipe {
 public:
  /// `arguments` are those of build-cell.
  explicit Recipe(const Words& arguments);

  /// The module's path without its extension.
  [[nodiscard]] const std::string& stem() const { return stem_; }
  /// What `bench` chooses a cell by.
  [[nodiscard]] nlohmann::ordered_json manifest() const;
  /// Without an output.
  [[nodiscard]] Words compile() const;
  /// Without an output.
  [[nodiscard]] Words link(const std::string& object) const;

 private:
  /// Every value that a setting was given.
  [[nodiscard]] Words each(const std::string& name) const;
  /// The last of those.
  [[nodiscard]] std::string setting(const std::string& name) const;
  [[nodiscard]] Words architectures() const;
  [[nodiscard]] Words host_flags() const;

  std::string stem_;
  std::string source_;
  nlohmann::json row_;
  std::map<std::string, Words> settings_;
  std::string algo_, backend_, impl_, unit_, row_name_;
};

}  // namespace assay
