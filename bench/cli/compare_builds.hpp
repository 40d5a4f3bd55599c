#pragma once

#include "bench/cli/suite_file.hpp"
#include "bench/gate/finding.hpp"

namespace assay {

struct Builds {
  std::filesystem::path before;
  std::filesystem::path after;
};

/// Times the cells of two build folders in turn, for at least `rounds` processes each. A case is
/// slower or faster only if a second pass finds it so too.
gate::Comparison compare_builds(const Builds& builds, const std::vector<SuiteEntry>& workloads,
                                std::optional<size_t> rounds, double bound);

}  // namespace assay
