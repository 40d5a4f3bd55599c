// A suite: workloads listed in a JSON file. docs/suites.md gives the format.
#pragma once

#include <filesystem>

#include "algorithms/algorithm.hpp"

namespace assay {

struct SuiteEntry {
  std::string name;  ///< Empty to name its rows by their workload.
  Settings settings;
};

struct Suite {
  std::filesystem::path path;
  std::string summary{};
  size_t processes = 6;  ///< Timed, for each row.
  std::vector<SuiteEntry> entries{};
};

/// The names of those that come with the product.
std::vector<std::string> suite_names();

/// One of those, or a file. The options in `given` replace those of each workload.
Suite read_suite(const std::string& name, const Settings& given = {});

/// The name that a suite gives the rows of one variant of an entry; empty if it gives none.
std::string name_in_suite(const SuiteEntry& entry, const Settings& variant);

}  // namespace assay
