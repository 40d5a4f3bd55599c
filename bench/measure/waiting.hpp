#pragma once

#include <map>
#include <string>

#include "datasets/base/stopwatch.hpp"

namespace assay {

/// Notices when other programs take this process's cores. One thread without a core holds up a
/// whole team at each barrier, so the time can be many times the true one.
class WaitWatch {
 public:
  WaitWatch();

  /// The greatest share of the time so far that one thread spent ready to run, and not running.
  [[nodiscard]] double share() const;

 private:
  Stopwatch watch_;
  std::map<std::string, double> before_;
};

}  // namespace assay
