// What `bench doctor` looks at.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "bench/doctor/driver.hpp"
#include "bench/measure/cells.hpp"

namespace assay::doctor {

enum class Level : std::uint8_t {
  ok,
  note,     ///< Something is absent, and the rest works without it.
  warning,  ///< Builds or timings are not what one would expect.
  fault,    ///< Something cannot build or run.
};

struct Finding {
  std::string topic;
  Level level;
  std::string text;
  std::string fix{};  ///< One line, for every level but `ok`.
};
using Findings = std::vector<Finding>;

void check_processor(const std::vector<CellFile>& cells, Findings& findings);

/// $CXX, or g++. Returns its path, or nothing if it does not work.
std::string check_host_compiler(Findings& findings);

/// nvcc, whether it takes `host_compiler`, and the headers, runtime and driver beside it.
void check_toolkit(const std::string& host_compiler, const Driver& driver, Findings& findings);

void check_devices(const Driver& driver, const std::vector<CellFile>& cells, Findings& findings);

void check_environment(Findings& findings);

}  // namespace assay::doctor
