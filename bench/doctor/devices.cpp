#include <fmt/ranges.h>

#include <algorithm>

#include "bench/doctor/checks.hpp"
#include "bench/flags/architectures.hpp"

namespace assay::doctor {
namespace {

Finding judge_device(const Device& device, size_t index, const std::vector<CellFile>& cells) {
  const std::string topic = fmt::format("device {}", index);
  const std::string card = fmt::format("{}, sm_{}", device.name, device.capability);
  const std::string rebuild = fmt::format("build again with -DASSAY_CUDA_ARCHITECTURES=sm_{}{}",
                                          device.capability, device.capability == 90 ? "a" : "");
  Finding finding{topic, Level::warning, card + "; this build has no GPU cells",
                  "install the CUDA toolkit, and configure again with -DASSAY_CUDA=ON"};
  bool first = true;
  for (const CellFile& cell : cells) {
    // A row of the matrix that no plain run takes may hold old PTX on purpose.
    if (cell.backend != "gpu" || cell.rank == 0) continue;
    const explain::Fit fit = explain::best_image(cell.architectures, device.capability);
    if (fit.image.empty()) {
      return {topic, Level::fault,
              fmt::format("{}; the cells have {}, none of which it can run", card,
                          fmt::join(cell.architectures, ", ")),
              rebuild};
    }
    if (fit.jit) {
      finding = {topic, Level::warning,
                 fmt::format("{}; the cells have only the PTX of {} for it, which the driver "
                             "compiles (JIT) at start-up, outside the timed phases",
                             card, fit.image),
                 rebuild};
    } else if (first) {
      finding = {topic, Level::ok, fmt::format("{}; the cells have {}", card, fit.image)};
    }
    first = false;
  }
  return finding;
}

}  // namespace

void check_devices(const Driver& driver, const std::vector<CellFile>& cells, Findings& findings) {
  for (size_t index = 0; index < driver.devices.size(); ++index) {
    findings.push_back(judge_device(driver.devices[index], index, cells));
  }
  if (driver.path.empty() || driver.status == stub_driver || !driver.devices.empty()) return;
  if (driver.status == 0 || driver.status == no_device) {
    findings.push_back({"devices", Level::note, "the driver sees no GPU",
                        "check CUDA_VISIBLE_DEVICES; start a container with `--gpus all`"});
  } else {
    findings.push_back({"devices", Level::fault,
                        fmt::format("the driver does not start: CUDA error {}", driver.status),
                        "see what nvidia-smi says; after a driver update, reboot"});
  }
}

}  // namespace assay::doctor
