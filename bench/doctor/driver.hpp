// The NVIDIA driver, asked through dlopen so that `bench` runs without one.
#pragma once

#include <string>
#include <vector>

namespace assay::doctor {

struct Device {
  std::string name;
  int capability = 0;  ///< 90 for sm_90.
};

struct Driver {
  std::string path{};  ///< Of libcuda; empty if there is none.
  int version = 0;     ///< The newest CUDA that it runs: 13000 for 13.0.
  int status = 0;      ///< What cuInit returned.
  std::vector<Device> devices{};
};

inline constexpr int stub_driver = 34;
inline constexpr int no_device = 100;

Driver ask_driver();

}  // namespace assay::doctor
