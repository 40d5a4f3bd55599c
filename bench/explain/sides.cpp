#include "bench/explain/sides.hpp"

#include <fmt/ranges.h>
#include <algorithm>

#include "bench/explain/build.hpp"
#include "bench/flags/architectures.hpp"
#include "bench/logs/faults.hpp"
#include "bench/toolchain/process.hpp"
#include "bench/toolchain/steps.hpp"

namespace assay::explain {
namespace {

Steps first_steps(const Program& program) {
  return steps_of(compile_command(program.build, program.build.sources.front()),
                  Workshop::tool_environment(program));
}

/// What nvcc packs into the program, whatever its flags or its defaults.
Words packed_images(const Program& program) {
  Words images = images_of(program.build.flags);
  if (!images.empty()) return images;
  for (const Words& step : first_steps(program).device) {
    for (const std::string& word : step) {
      if (word.starts_with("compute_")) images.push_back(word);
      if (word.starts_with("-arch=sm_")) images.push_back(word.substr(word.find('=') + 1));
    }
  }
  return images;
}

}  // namespace

Side describe_side(const Program& program, const std::string& given) {
  const Steps steps = first_steps(program);
  Side side{.given = given, .host = steps.host_compile};
  for (const Words& step : steps.device) side.device.push_back(join_words(step));
  for (const Flag& flag : program.build.flags) {
    if (flag.rule->role == Role::environment) side.environment.push_back(flag.text);
    if (flag.origin == nvcc_append || flag.origin == nvcc_prepend) {
      side.environment.push_back(fmt::format("{}={}", flag.origin, flag.text));
    }
  }
  return side;
}

void check_images(const Program& program, int card, Explanation& found) {
  if (const auto spare = spare_architectures({&program.build, 1}, card)) {
    found.notes.push_back(fmt::format("{}: {}; {}", program.name, spare->text, spare->fix));
  }
  if (card == 0) return;
  const Words images = packed_images(program);
  const Fit fit = best_image(images, card);
  if (fit.image.empty()) {
    fail(Exit::failed, "{} has code for {}, and none that this sm_{} card can run; use -arch=sm_{}",
         program.name, fmt::join(images, ", "), card, card);
  }
  if (!fit.jit) return;
  const bool uncached = variable("CUDA_CACHE_DISABLE", environment_of(program.build)) == "1";
  found.notes.push_back(fmt::format(
      "{} has only the PTX of {} for this sm_{} card, so the driver compiles it (JIT) {}; "
      "-arch=sm_{} avoids that",
      program.name, fit.image, card,
      uncached ? "in every timed run, as CUDA_CACHE_DISABLE is set"
               : "in the first run, which is not timed",
      card));
}

void note_runs(const Program& a, const Program& b, Explanation& found) {
  const auto [equal, difference] = a.output.match(b.output);
  found.outputs_equal = equal;
  if (!difference.empty()) found.notes.push_back("in the output, " + difference);
  if (a.output.varies() || b.output.varies()) {
    found.notes.emplace_back("words of output that change from run to run are not compared");
  }
  if (a.output.size() == most_output) {
    found.notes.push_back(
        fmt::format("only the first {} MiB of output are compared", most_output >> 20));
  }
  constexpr double brief = 0.01;
  if (std::max(found.sides[0].seconds, found.sides[1].seconds) < brief) {
    found.notes.emplace_back("runs this short are mostly start-up; give the program more work");
  }
}

}  // namespace assay::explain
