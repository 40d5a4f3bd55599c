#include "algorithms/ceilings/workload.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/ceilings/ceilings.hpp"

namespace assay::ceilings {
namespace {

class NoData final : public Workload {
 public:
  [[nodiscard]] Json describe() const override { return Json::object(); }
  [[nodiscard]] std::vector<std::string> notes() const override { return {}; }
  [[nodiscard]] Json shared_seconds() const override { return Json::object(); }
  [[nodiscard]] std::vector<const SharedMemory*> inputs() const override { return {}; }
  [[nodiscard]] size_t answer_size() const override { return sizeof(Ceilings); }
  [[nodiscard]] size_t evidence_size() const override { return 0; }

  [[nodiscard]] Verdict verify(ConstBytes answer, ConstBytes /*evidence*/) const override {
    const auto& found = *reinterpret_cast<const Ceilings*>(answer.data());
    const bool measured = found.read_bytes > 0 && found.copy_bytes > 0 &&
                          found.f32_operations > 0 && found.f64_operations > 0;
    return {measured ? Status::approximate : Status::failed, "", 0, ""};
  }
};

std::unique_ptr<Workload> load(const Settings& /*settings*/, Progress& /*progress*/) {
  return std::make_unique<NoData>();
}

Json summarise(std::span<const ConstBytes> /*inputs*/, ConstBytes answer) {
  const auto& found = *reinterpret_cast<const Ceilings*>(answer.data());
  Json rates{{"read", found.read_bytes},
             {"copy", found.copy_bytes},
             {"f32", found.f32_operations},
             {"f64", found.f64_operations},
             {"launch", found.launch_seconds}};
  if (found.bus_bytes > 0) rates["bus"] = found.bus_bytes;
  return rates;
}

}  // namespace

const Algorithm& algorithm() {
  static const Algorithm ceilings{"ceilings", "", {}, load, summarise, nullptr, {}, false};
  return ceilings;
}

}  // namespace assay::ceilings
