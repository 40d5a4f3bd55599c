#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/report/crossover.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

constexpr u64 first_size = 1000;
constexpr u64 growth = 4;

double input_bytes(const Workload& workload) {
  size_t bytes = 0;
  for (const SharedMemory* input : workload.inputs()) bytes += input->bytes().size();
  return static_cast<double>(bytes);
}

/// Measures growing sizes until the data ends, or the next would take too long or too much memory.
void sweep_sizes(Campaign& campaign, const Settings& variant, double budget) {
  const Stopwatch spent;
  const bool bounded = variant.has("input") || variant.has("n");
  u64 measured = 0;
  double before = 0;  // What the size before took, most of which may be starting processes.
  for (u64 size = first_size;; size *= growth) {
    const Stopwatch watch;
    const auto workload = campaign.load(variant.with("rows", std::to_string(size)));
    const u64 n = workload->describe().at("n");
    const bool whole = n < size;
    if (workload->too_small() && !whole) continue;
    if (n != measured) campaign.measure(*workload);
    measured = n;
    const double took = watch.seconds();
    const double next = took + (growth * std::max(took - std::exchange(before, took), 0.0));
    const bool late = spent.seconds() + next > budget;
    const bool large =
        !bounded && 8 * growth * input_bytes(*workload) > static_cast<double>(memory_limit());
    if (!whole && !late && !large) continue;
    campaign.note(workload->notes());
    if (late && !whole) campaign.note({"the next size would overrun --budget"});
    return;
  }
}

}  // namespace

Exit sweep_command(const Settings& given, double budget) {
  given.forbid({"output", "save-data", "rows", "impl"}, "is not for a sweep");
  if (given.text("input") == "-")
    fail(Exit::usage, "a sweep reads its file for each size, so it cannot take standard input");
  Campaign campaign(given.has("repeats") || given.has("once") ? given : given.with("repeats", "3"));
  const std::vector<Settings> variants = campaign.variants();
  for (const Settings& variant : variants) {
    sweep_sizes(campaign, variant, budget / static_cast<double>(variants.size()));
  }
  Json file = campaign.file();
  file["crossovers"] = find_crossovers(file.at("results"));
  campaign.print(sweep_report(file));
  return campaign.finish(file);
}

}  // namespace assay
