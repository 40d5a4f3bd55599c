#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datasets/base/portable.hpp"

namespace assay {

/// Numbers distinct names from 0, in the order in which they first appear.
class Names {
 public:
  u32 number(std::string_view name);

  [[nodiscard]] size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::string_view name_of(size_t number) const;
  [[nodiscard]] std::vector<std::string> all() const;
  /// What they take with the parsers' copies, and with room to grow or for `all`.
  [[nodiscard]] size_t peak_bytes() const;

 private:
  static constexpr u32 vacant = ~u32{0};
  struct Slot {
    u32 hash = 0;
    u32 number = vacant;
  };

  void grow();

  std::vector<Slot> slots_ = std::vector<Slot>(1024);  ///< Probed linearly; half full at most.
  std::string text_;
  std::vector<size_t> starts_{0};
};

bool is_utf8(std::string_view text);

}  // namespace assay
