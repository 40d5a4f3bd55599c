#include "bench/measure/machine.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "datasets/base/hash.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/text/fields.hpp"

namespace assay {

std::string cpu_info(std::string_view key) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string text; std::getline(file, text) && !text.empty();) {
    const std::string_view line = text;
    const size_t colon = line.find(':');
    if (trimmed(line.substr(0, colon)) == key) return std::string(trimmed(line.substr(colon + 1)));
  }
  return {};
}

Json describe_machine() {
  // Virtual machines give several generations one model name; the numbers tell them apart.
  Json machine{{"cpu", cpu_info("model name")},
               {"cpu_model", fmt::format("{}/{}", cpu_info("cpu family"), cpu_info("model"))},
               {"cpus", usable_threads()},
               {"memory_gib", std::lround(static_cast<double>(memory_limit()) * 0x1p-30)}};
  const std::string identity = machine.dump();
  machine["id"] = hash_of({std::as_bytes(std::span(identity))});
  utsname system{};
  uname(&system);
  machine["kernel"] = fmt::format("{} {}", system.sysname, system.release);
  return machine;
}

std::optional<std::string> why_no_gpu() {
  // The second is the GPU under the Windows Subsystem for Linux.
  for (const char* node : {"/dev/nvidiactl", "/dev/dxg", "/proc/driver/nvidia"}) {
    if (std::filesystem::exists(node)) return std::nullopt;
  }
  return "no NVIDIA driver is loaded, so there is no GPU to run on";
}

}  // namespace assay
