#include "bench/logs/symptoms.hpp"

#include <cstring>

namespace assay::explain {
namespace {

struct Symptom {
  std::string_view subject;  ///< A message holds this, ...
  std::string_view signs;    ///< ... and one of these, which bars divide.
  const char* symbol;
  const char* text;
  const char* fix;
};

constexpr const char* no_nvcc = "nvcc is not on PATH";
constexpr const char* find_nvcc =
    "add the toolkit's bin folder to PATH, as in `export PATH=/usr/local/cuda/bin:$PATH`";
constexpr const char* no_host = "nvcc cannot run its host compiler, which is not on PATH";

constexpr Symptom symptoms[] = {
    {"nvcc",
     "nvcc: not found|nvcc: command not found|nvcc: Command not found|nvcc: No such file|"
     "nvcc' is not recognized|command not found: nvcc|Failed to find nvcc|nvcc is not on PATH",
     "nvcc", no_nvcc, find_nvcc},
    {"CMAKE_CUDA_COMPILER", "could be found|-NOTFOUND", "nvcc", no_nvcc, find_nvcc},
    {"nvcc", "Cannot find compiler 'cl.exe'", "cl.exe", no_host,
     "build from a Visual Studio developer prompt, or give nvcc -ccbin with the folder of cl.exe"},
    {"nvcc", "Failed to preprocess host compiler properties|Failed to compile host compiler", "g++",
     no_host, "install g++ and put it on PATH, or give nvcc -ccbin with its path"},
    {"unsupported",
     "unsupported GNU version|unsupported clang version|unsupported Microsoft Visual Studio",
     "host compiler", "nvcc refuses the version of the host compiler",
     "give nvcc one that it names, with -ccbin or CMAKE_CUDA_HOST_COMPILER, or use a newer "
     "toolkit"},
    {".cu.cpp", "No such file|No rule to make target|cannot stat|Cannot open", ".cu.cpp",
     "a rule expects the file NAME.cu.cpp, which only old versions of `nvcc --cuda` wrote; it is "
     "now NAME.cu.cpp.ii",
     "compile with `nvcc -c NAME.cu -o NAME.o`, or give `nvcc --cuda` the option -o NAME.cu.cpp"},
    {"libcudart", "skipping incompatible|file in wrong format|wrong ELF class", "libcudart",
     "the program and the CUDA runtime differ in word size",
     "build for 64 bits, without -m32, and link the toolkit's lib64"},
    {"nvcc", "Unsupported gpu architecture", "GPU architecture",
     "this nvcc does not know an architecture that the build asks for",
     "ask for those that `nvcc --list-gpu-code` prints, or use a toolkit that has your card's"},
    {"nvcc", "Unknown option '-f|Unknown option '-m|Unknown option '-W|Unknown option '-pthread",
     "-Xcompiler", "nvcc was given a flag of the host compiler",
     "put -Xcompiler= before it, as in -Xcompiler=-fopenmp"},
    {"CUDA ", "compiler and CUDA toolkit headers are incompatible", "CUDA headers",
     "the CUDA headers are from another toolkit than nvcc",
     "remove the other toolkit's folder from -I and CPATH; `bench doctor` names it"},
    {"CUDA ", "driver version is insufficient", "driver",
     "the NVIDIA driver is absent, or older than the CUDA runtime",
     "update the driver, or build with an older toolkit; `bench doctor` gives both versions"},
    {"kernel image", "no kernel image is available", "GPU architecture",
     "the program has no code for this card", "build with -arch=native, or -gencode for the card"},
    {"unsupported", "PTX was compiled with an unsupported toolchain", "driver",
     "the driver is too old to compile this toolkit's PTX",
     "build machine code for the card with -arch=native, or update the driver"},
};

/// Several times as fast as `find` on a long log.
bool holds(std::string_view text, std::string_view part) {
  return memmem(text.data(), text.size(), part.data(), part.size()) != nullptr;
}

bool holds_any(std::string_view text, std::string_view parts) {
  for (size_t at = 0, end = 0; at < parts.size(); at = end + 1) {
    end = std::min(parts.find('|', at), parts.size());
    if (holds(text, parts.substr(at, end - at))) return true;
  }
  return false;
}

}  // namespace

std::optional<Cause> symptom_in(std::string_view text) {
  for (const Symptom& symptom : symptoms) {
    if (holds(text, symptom.subject) && holds_any(text, symptom.signs)) {
      return Cause{.symbol = symptom.symbol, .text = symptom.text, .fix = symptom.fix};
    }
  }
  return std::nullopt;
}

}  // namespace assay::explain
