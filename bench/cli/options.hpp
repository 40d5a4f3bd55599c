// The options that every measuring command takes.
#pragma once

#include "algorithms/algorithm.hpp"
#include "bench/measure/measure.hpp"

namespace assay {

inline constexpr Option kernels_option{"kernels", "DIR",
                                       "the build folder of your own kernels, to set beside ours"};

/// The algorithm that --algo names. It refuses the options of another.
const Algorithm& algorithm_in(const Settings& settings);

/// Refuses --input and every algorithm's own options, because each `reason`.
void refuse_workload_options(const Settings& settings, std::string_view reason);

/// Refuses an --input that can be read only once, because `reason`.
void refuse_pipe(const Settings& settings, std::string_view reason);

/// Also sets the threads of this process.
RunOptions read_run_options(const Settings& settings);

/// The settings of each workload that `settings` ask for.
std::vector<Settings> variants_of(const Algorithm& algorithm, const Settings& settings);

}  // namespace assay
