#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/report/terminal.hpp"
#include "datasets/base/fail.hpp"

namespace assay {

Exit run_command(const Settings& settings) {
  if (job_ranks().count > 1) {
    settings.forbid({"save-data"}, "is not for mpirun");
    if (const auto path = settings.text("input");
        path && (*path == "-" || std::filesystem::is_fifo(*path))) {
      fail(Exit::usage, "under mpirun each rank reads --input, so it cannot be a pipe");
    }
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
