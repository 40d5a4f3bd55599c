#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace assay {

/// The exit statuses of `bench`.
enum class Exit : std::uint8_t {
  ok = 0,
  failed = 1,
  usage = 2,
  unavailable = 3,
  limit = 4,
  regression = 5,
  inconclusive = 6
};

/// A failure with a message for the user and the exit status that it earns.
class Error : public std::runtime_error {
 public:
  Error(Exit status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Exit status() const { return status_; }

 private:
  Exit status_;
};

}  // namespace assay
