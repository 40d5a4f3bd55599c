#include "bench/cli/options.hpp"

#include <omp.h>

#include "bench/cli/commands.hpp"
#include "bench/cli/selection.hpp"
#include "bench/ranks/launched.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/shares.hpp"

namespace assay {
namespace {

constexpr std::array common_options{
    Option{"algo", "NAME", "the algorithm; `bench list` names them",
           [](const Settings&) { return algorithm_names(); }},
    Option{"backend", "cpu|gpu|emulated|all",
           "where to run (default: cpu and, if there is one, gpu)"},
    Option{"impl", "NAME", "tuned (the default), library, plain, a kernel of yours, a list, or all",
           impl_names},
    kernels_option,
    Option{"flags", "ROW", "use the cells of this row of the flag matrix (default: the best)",
           row_names},
    Option{"input", "FILE", "your data; - is standard input (default: generated data)"},
    Option{"rows", "N", "use a seeded sample of at most this many rows"},
    Option{"threads", "N", "CPU threads (default: what affinity and the CPU quota allow)"},
    Option{"device", "N", "the GPU's number (0; under mpirun, a host's ranks take them in turn)"},
    Option{"gpu-memory", "SIZE",
           "use no more of the card, as in 2G; what does not fit is streamed"},
    Option{"seed", "N", "for generated data and random starts (1)"},
    Option{"repeats", "N", "timed runs (default: 3 to 30, to fill about a second)"},
    Option{"once", "", "one cold, verified run"},
    Option{"timeout", "SECONDS", "fail a cell that makes no progress for this long (600)"},
    Option{"json", "FILE", "write the result file; - is standard output"},
};

void refuse_foreign_options(const Settings& settings, const Algorithm& algorithm) {
  Names known;
  for (const Option& option : common_options) known.push_back(std::string("--") + option.name);
  for (const Option& option : algorithm.options) known.push_back(std::string("--") + option.name);
  for (const auto& given : settings.values()) {
    const std::string flag = "--" + given.first;
    if (std::ranges::contains(known, flag)) continue;
    fail(Exit::usage, "{} is not an option of {}{}", flag, algorithm.name, suggestion(flag, known));
  }
}

}  // namespace

RunOptions read_run_options(const Settings& settings) {
  const auto bounded = [&](const char* name, u64 least, u64 most, u64 otherwise) {
    const u64 value = settings.count(name, least).value_or(otherwise);
    if (value > most) fail(Exit::limit, "--{} is {}; the limit is {}", name, value, most);
    return static_cast<int>(value);
  };
  if (settings.has("once")) settings.forbid({"repeats"}, "cannot go with --once");
  const int threads = bounded("threads", 1, 4096, static_cast<u64>(threads_for_rank()));
  omp_set_num_threads(threads);
  const bool by_rank = job_ranks().count > 1 && !settings.has("device");
  return {threads,
          by_rank ? -1 : bounded("device", 0, 4096, 0),
          settings.has("once"),
          static_cast<size_t>(bounded("repeats", 1, 100'000, 0)),
          static_cast<double>(bounded("timeout", 1, 1'000'000'000, 600)),
          settings.size("gpu-memory").value_or(RunOptions().gpu_memory)};
}

const Algorithm& algorithm_in(const Settings& settings) {
  const auto name = settings.text("algo");
  if (!name) fail(Exit::usage, "say what to run, as in `bench --algo kmeans`; see `bench --help`");
  const Algorithm& algorithm = find_algorithm(*name);
  refuse_foreign_options(settings, algorithm);
  return algorithm;
}

void refuse_pipe(const Settings& settings, std::string_view reason) {
  const auto path = settings.text("input");
  if (path && (*path == "-" || std::filesystem::is_fifo(*path))) {
    fail(Exit::usage, "{}, so it cannot be a pipe", reason);
  }
}

void refuse_workload_options(const Settings& settings, std::string_view reason) {
  settings.forbid({"input"}, reason);
  for (const Algorithm& algorithm : catalog()) {
    for (const Option& option : algorithm.options) settings.forbid({option.name}, reason);
  }
}

std::span<const Option> run_options() { return common_options; }

std::vector<Settings> variants_of(const Algorithm& algorithm, const Settings& settings) {
  return algorithm.variants != nullptr ? algorithm.variants(settings) : std::vector{settings};
}

}  // namespace assay
