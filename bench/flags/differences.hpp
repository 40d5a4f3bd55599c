// Where two commands' flags differ, what that may cost, and the cure.
#pragma once

#include "bench/flags/explanation.hpp"
#include "bench/flags/flag.hpp"

namespace assay::explain {

struct Difference {
  std::string topic;
  std::array<std::vector<Flag>, 2> sides{};  ///< The flags that hold. A side may have none.
  bool offset = false;  ///< Whether other flags may make up for it, as -march does for -mavx2.

  /// Above 0 if the table expects the second side to be the faster, and below 0 if the first.
  [[nodiscard]] int lean() const;
  /// How likely it is to matter: 0 if it is harmless, and `unknown_weight` if nothing is known.
  [[nodiscard]] int weight() const;
  /// The flags, with "vs" between them if both sides have some.
  [[nodiscard]] std::string label() const;
};

inline constexpr int unknown_weight = 2;

/// The weightiest first. Of a list whose order matters, each holds the stretch that differs.
std::vector<Difference> differences(const std::vector<Flag>& a, const std::vector<Flag>& b);

/// With blanks between them.
std::string texts_of(const std::vector<Flag>& flags);

/// "-O2", "-G (from NVCC_APPEND_FLAGS)", or "no -O2" if only the other side has a flag.
std::string setting_of(const Difference& difference, size_t side);

/// Blames side `slow`, whose compiler is `compiler`. The text is only the table's reason.
Cause blame(const Difference& difference, size_t slow, Dialect compiler);

/// As `blame`, with a text that says what A and B have.
Cause blame_side(const Difference& difference, size_t slow, Dialect compiler);

}  // namespace assay::explain
