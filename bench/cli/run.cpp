#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/report/terminal.hpp"

namespace assay {

Exit run_command(const Settings& settings) {
  Campaign campaign(settings);
  for (const Settings& variant : campaign.variants()) {
    const auto workload = campaign.load(variant);
    campaign.measure(*workload);
    campaign.note(workload->notes());
  }
  const Json file = campaign.file();
  return campaign.finish(terminal_report(file), file);
}

}  // namespace assay
