#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/cli/options.hpp"
#include "bench/report/terminal.hpp"

namespace assay {

Exit run_command(const Settings& settings) {
  if (job_ranks().count > 1) {
    settings.forbid({"save-data"}, "is not for mpirun");
    refuse_pipe(settings, "under mpirun each rank reads --input");
  }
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
