#pragma once

#include <optional>

#include "bench/toolchain/command.hpp"

namespace assay::explain {

/// What a program prints, and which of its lines change from run to run, as a time does.
class Output {
 public:
  void see(const std::string& text);

  /// The first line that differs, of those that are steady on both sides.
  [[nodiscard]] std::optional<std::string> difference_from(const Output& other) const;
  [[nodiscard]] bool varies() const { return varies_; }
  [[nodiscard]] size_t size() const { return first_ ? first_->size() : 0; }

 private:
  [[nodiscard]] bool varies_at(size_t line) const {
    return line < varying_.size() && varying_[line];
  }

  std::optional<std::string> first_;
  std::vector<bool> varying_;
  bool varies_ = false;
};

}  // namespace assay::explain
