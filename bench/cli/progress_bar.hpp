#pragma once

#include <string>
#include <thread>

#include "algorithms/cell.hpp"

namespace assay {

/// While it lives, shows `progress` on standard error, if that is a terminal and the work is long.
class ProgressBar {
 public:
  ProgressBar(std::string label, Progress& progress);

 private:
  std::jthread painter_;
};

}  // namespace assay
