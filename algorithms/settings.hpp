#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/option.hpp"
#include "datasets/base/dtype.hpp"

namespace assay {

/// The options that the user gave, by name without dashes. A bad value is a usage error.
class Settings {
 public:
  using Values = std::map<std::string, std::string>;

  Settings() = default;
  explicit Settings(Values values) : values_(std::move(values)) {}

  [[nodiscard]] const Values& values() const { return values_; }
  [[nodiscard]] Settings with(const std::string& name, std::string value) const;
  [[nodiscard]] Settings without(std::span<const Option> options) const;
  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  [[nodiscard]] std::optional<std::string> text(const std::string& name) const;
  /// A whole number of at least `least`, such as 1000, 250k or 1.5M.
  [[nodiscard]] std::optional<u64> count(const std::string& name, u64 least = 1) const;
  /// Bytes, such as 500M, 2GB or 1.5GiB.
  [[nodiscard]] std::optional<u64> size(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> choice(const std::string& name,
                                                  const Names& allowed) const;
  /// One of the words that `name` is declared with in `options`.
  [[nodiscard]] std::optional<std::string> choice(const std::string& name,
                                                  std::span<const Option> options) const;
  /// Comma-separated items, quoted as in CSV where they hold a comma.
  [[nodiscard]] std::vector<std::string> list(const std::string& name) const;
  /// A list of those.
  [[nodiscard]] Names choices(const std::string& name, const Names& allowed) const;
  [[nodiscard]] std::optional<Dtype> dtype() const;
  [[nodiscard]] std::optional<char> delimiter() const;
  [[nodiscard]] std::optional<bool> header() const;
  /// `--n`, or `usual`; but no more than `--rows`, which also lifts the usual number.
  [[nodiscard]] u64 rows_to_generate(u64 usual, u64 least = 1) const;
  [[nodiscard]] u64 seed() const { return count("seed", 0).value_or(1); }

  /// Refuses any of `names`, because it `reason`.
  void forbid(std::initializer_list<const char*> names, std::string_view reason) const;
  /// Refuses to write a file that the run reads, or one of `more_inputs`, or one file twice.
  void check_destinations(std::vector<std::string> more_inputs = {}) const;

 private:
  Values values_;
};

}  // namespace assay
