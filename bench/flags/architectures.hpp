// Which GPUs a program has code for.
#pragma once

#include "bench/flags/flag.hpp"

namespace assay::explain {

/// The images that these flags of nvcc ask for, as in sm_90a and compute_75.
Words images_of(const std::vector<Flag>& flags);

/// 90 for sm_90a or compute_90.
int capability_of(std::string_view image);

struct Fit {
  std::string image;  ///< The one that the card would run; empty if there is none.
  bool jit = false;   ///< Whether it is PTX, which the driver compiles first.
};

/// For a card whose compute capability is `capability`, such as 90.
Fit best_image(const Words& images, int capability);

}  // namespace assay::explain
