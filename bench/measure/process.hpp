#pragma once

#include <string>
#include <vector>

#include "algorithms/cell.hpp"

namespace assay {

struct Launch {
  std::vector<std::string> arguments;    ///< The first is the program's path.
  std::vector<std::string> environment;  ///< NAME=VALUE, over this process's own.
  std::vector<int> descriptors;          ///< Left open in the child.
};

struct Ending {
  std::string output;  ///< Standard output.
  std::string fault;   ///< Empty if it exited with status 0.
};

/// Runs a child to its end. It is killed if `progress` stands still for `patience` seconds, or if
/// this process dies.
Ending run_child(const Launch& launch, const Progress& progress, double patience);

}  // namespace assay
