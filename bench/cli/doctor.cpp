#include <nlohmann/json.hpp>

#include "bench/cli/commands.hpp"
#include "bench/cli/output.hpp"
#include "bench/doctor/checks.hpp"
#include "bench/report/text_table.hpp"
#include "bench/toolchain/process.hpp"

namespace assay {
namespace {

doctor::Findings examine() {
  doctor::Findings findings;
  std::vector<CellFile> cells;
  try {
    cells = find_cells();
  } catch (const Error& error) {
    findings.push_back({"cells", doctor::Level::fault, error.what(), "build the target `cells`"});
  }
  doctor::check_processor(cells, findings);
  const std::string compiler = doctor::check_host_compiler(findings);
  const doctor::Driver driver = doctor::ask_driver();
  doctor::check_toolkit(compiler, driver, findings);
  doctor::check_devices(driver, cells, findings);
  doctor::check_environment(findings);
  return findings;
}

}  // namespace

std::span<const Option> doctor_options() { return {&findings_option, 1}; }

Exit doctor_command(const Settings& settings) {
  constexpr std::array levels{"ok", "note", "warning", "fault"};
  Output output(settings.text("json"));
  output.open();
  fail_on_interrupt();
  std::vector<TextRow> rows;
  Json list = Json::array();
  int faults = 0;
  for (const auto& [topic, level, text, fix] : examine()) {
    const char* name = levels.at(static_cast<size_t>(level));
    rows.push_back({name, topic, text});
    if (!fix.empty()) rows.push_back({"", "", "Fix: " + fix});
    list.push_back({{"topic", topic},
                    {"level", name},
                    {"text", text},
                    {"fix", fix.empty() ? Json() : Json(fix)}});
    faults += level == doctor::Level::fault ? 1 : 0;
  }
  const std::string verdict =
      faults == 0 ? "No fault" : fmt::format("{} fault{}", faults, faults == 1 ? "" : "s");
  output.write(fmt::format("{}\n{}.\n", align_columns(rows, 3), verdict),
               {{"faults", faults}, {"findings", list}});
  return faults == 0 ? Exit::ok : Exit::unavailable;
}

}  // namespace assay
