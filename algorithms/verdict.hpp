#pragma once

#include <string>

#include "datasets/base/portable.hpp"

namespace assay {

/// From best to worst.
enum class Status : u8 {
  exact,
  approximate,  ///< Within the bound derived for its precision.
  inaccurate,   ///< Beyond that bound, in a way that rounding explains.
  failed,
};

struct Verdict {
  Status status = Status::exact;
  std::string reason;  ///< The worst finding; empty when exact.
  double error = 0;    ///< Its relative size.
  std::string method;  ///< What was checked.

  [[nodiscard]] bool verified() const { return status <= Status::approximate; }

  /// Keeps the worse of this and another finding.
  void note(Status found, std::string why, double size = 0) {
    if (found < status || (found == status && size <= error)) return;
    status = found;
    reason = std::move(why);
    error = size;
  }
};

}  // namespace assay
