// Builds programs in a scratch folder, and runs them.
#pragma once

#include <list>

#include "bench/explain/outputs.hpp"
#include "bench/explain/timing.hpp"
#include "bench/flags/compile.hpp"
#include "bench/toolchain/scratch_folder.hpp"

namespace assay::explain {

struct RunOptions {
  std::string command = "{exe}";
  std::string input = "/dev/null";
  double timeout = 60;
};

struct Program {
  std::string name;  ///< For messages.
  Compile build;
  std::filesystem::path folder;  ///< Also holds the PTX that nvcc made.
  Words objects{};
  Output output{};
  double first_seconds = 0;  ///< Of its untimed first run; 0 before that.
};

class Workshop {
 public:
  explicit Workshop(const RunOptions& options);

  /// Fails, with what the compiler said, unless it builds.
  Program& build(const Compile& build, const std::string& name);

  /// Runs it once untimed, so that the driver's JIT and cold caches stay out of its times.
  /// That run and the timer fail if it does, or if it hangs.
  Timer timer_for(Program& program);

  /// For a compiler that works on `program`.
  [[nodiscard]] static Words tool_environment(const Program& program);

 private:
  double run(Program& program) const;

  RunOptions options_;
  Words command_;
  ScratchFolder scratch_;
  std::list<Program> programs_;
};

}  // namespace assay::explain
