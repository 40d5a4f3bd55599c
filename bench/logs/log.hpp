// A build as its log or its compile_commands.json tells it.
#pragma once

#include <map>
#include <set>

#include "bench/flags/compile.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

struct Log {
  /// Each way in which it compiles or links, once. Their sources are in `units`.
  std::vector<Compile> recipes;
  /// By source's path, an index into `recipes`.
  std::map<std::string, size_t> units;
  std::vector<Cause> symptoms;
  std::set<std::string> unread;
};

/// Fails if the file holds neither a compile command nor a known error.
Log read_log(const std::string& path);

}  // namespace assay::explain
