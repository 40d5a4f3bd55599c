// What a compile command really runs and sees.
#pragma once

#include <map>

#include "bench/toolchain/command.hpp"
#include "bench/toolchain/compilers.hpp"

namespace assay {

/// For g++ or clang++, both host steps are the command itself.
struct Steps {
  Words host_preprocess;      ///< The step that reads the source for the host.
  Words host_compile;         ///< The step that makes the host's machine code.
  std::vector<Words> device;  ///< Each run of cicc and ptxas.
};

/// `command` compiles one source with `-c`. For nvcc, this asks `nvcc --dryrun`.
Steps steps_of(const Words& command, const Words& environment = {});

/// By name, the values of the macros that are defined at the end of the host's source.
using Macros = std::map<std::string, std::string>;
Macros macros_of(const Steps& steps, const Words& environment = {});

/// Without `-o FILE`.
Words without_output(Words command);

}  // namespace assay
