#include "bench/cli/campaign.hpp"
#include "bench/cli/commands.hpp"
#include "bench/cli/options.hpp"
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
/// Leaves in `notes` those of the last size, and why it was the last.
void sweep_sizes(Campaign& campaign, const Settings& variant, double budget,
                 std::vector<std::string>& notes) {
  const Stopwatch spent;
  const bool bounded = variant.has("input") || variant.has("n");
  std::optional<u64> measured;
  double before = 0;  // What the size before took, most of which may be starting processes.
  bool skipped = false;
  for (u64 size = first_size;; size *= growth) {
    const Stopwatch watch;
    const double probing = campaign.ceiling_seconds();
    const auto workload = campaign.load(variant.with("rows", std::to_string(size)));
    const u64 n = workload->describe().at("n");
    const bool whole = n < size;
    const bool large =
        !bounded && 8 * growth * input_bytes(*workload) > static_cast<double>(memory_limit());
    if (workload->too_small() && !whole && !large && growth * spent.seconds() < budget) {
      skipped = true;
      continue;
    }
    if (std::exchange(measured, n) != n) campaign.measure(*workload);
    notes = workload->notes();
    if (skipped) notes.emplace_back("smaller samples would not stand for this problem");
    const double took = watch.seconds() - (campaign.ceiling_seconds() - probing);
    const double next = took + (growth * std::max(took - std::exchange(before, took), 0.0));
    if (whole || large) return;
    if (spent.seconds() + next > budget) {
      notes.front() += "; the next size would overrun --budget";
      return;
    }
  }
}

}  // namespace

Exit sweep_command(const Settings& given, double budget) {
  given.forbid({"output", "save-data", "rows", "impl", "kernels"}, "is not for a sweep");
  if (given.text("backend") == "emulated" || given.text("backend") == "all") {
    fail(Exit::usage, "a sweep compares --backend cpu with gpu; give one of those, or neither");
  }
  refuse_pipe(given, "a sweep reads --input for each size");
  Campaign campaign(given.has("repeats") || given.has("once") ? given : given.with("repeats", "3"));
  const std::vector<Settings> variants = campaign.variants();
  for (const Settings& variant : variants) {
    std::vector<std::string> notes;
    try {
      sweep_sizes(campaign, variant, budget / static_cast<double>(variants.size()), notes);
    } catch (const Error& error) {
      if (notes.empty() || error.status() == Exit::failed) throw;
      notes.push_back(fmt::format("the next size cannot run: {}", error.what()));
    }
    campaign.note(notes);
  }
  Json file = campaign.file();
  file["crossovers"] = find_crossovers(file.at("results"));
  return campaign.finish(sweep_report(file), file);
}

}  // namespace assay
