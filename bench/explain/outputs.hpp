#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "bench/toolchain/command.hpp"

namespace assay::explain {

/// What a program prints, and which of its words change from run to run, as a time does.
class Output {
 public:
  struct Match {
    std::optional<bool> equal{};  ///< Nothing if no word is steady on both sides.
    std::string difference{};     ///< The first.
  };

  void see(const std::string& text);

  [[nodiscard]] Match match(const Output& other) const;
  [[nodiscard]] bool varies() const { return !varying_.empty(); }
  [[nodiscard]] size_t size() const { return first_ ? first_->size() : 0; }

 private:
  /// The words of one line that vary.
  struct Mask {
    std::vector<bool> words{};
    size_t from = SIZE_MAX;  ///< So do all from here on, as their number does.
  };

  [[nodiscard]] bool varies_at(size_t line, size_t word) const;
  [[nodiscard]] std::optional<bool> match_line(size_t line, std::string_view own,
                                               const Output& other, std::string_view theirs) const;

  std::optional<std::string> first_;
  std::map<size_t, Mask> varying_;  ///< By line.
};

}  // namespace assay::explain
