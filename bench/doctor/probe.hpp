#pragma once

#include <fstream>

#include "bench/toolchain/process.hpp"
#include "bench/toolchain/scratch_folder.hpp"

namespace assay::doctor {

/// Runs a tool in a scratch folder that holds a small program as probe.cpp and probe.cu.
inline Ending probe(const Words& command) {
  constexpr double patience = 60;
  const ScratchFolder scratch;
  for (const char* name : {"probe.cpp", "probe.cu"}) {
    std::ofstream(scratch.path(name)) << "#include <cmath>\nint main() { return 0; }\n";
  }
  return run_child({.arguments = command,
                    .environment = {"LC_ALL=C", "TMPDIR=" + absolute(scratch.folder()).string()},
                    .with_errors = true,
                    .contained = true,
                    .folder = scratch.folder()},
                   patience);
}

/// The rest of the first line of `text` from the end of `mark`; nothing if it has no `mark`.
inline std::string rest_of_line(std::string_view text, std::string_view mark = "") {
  const size_t at = text.find(mark);
  if (at == std::string::npos) return {};
  text.remove_prefix(at + mark.size());
  return std::string(text.substr(0, text.find('\n')));
}

/// What a tool that failed said of it, in one line.
inline std::string complaint_of(const Ending& ending) {
  for (const char* mark : {"#error -- ", "error: ", "fatal   : ", ""}) {
    const std::string line = rest_of_line(ending.output, mark);
    if (!line.empty()) return line.substr(0, line.find(" The nvcc flag"));
  }
  return ending.fault;
}

}  // namespace assay::doctor
