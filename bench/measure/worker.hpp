// The worker: a fresh process that loads one cell, times it, and prints a report as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace assay {

/// `bench` becomes a worker when this is its first argument, and a `WorkerRequest` its second.
inline constexpr std::string_view worker_command = "--worker";

struct WorkerRequest {
  std::string algo;
  std::string module;
  int threads = 1;
  int device = 0;
  bool once = false;
  size_t repeats = 0;  ///< 0 lets the worker choose from the time of the first run.
  // Descriptors of shared memory. The first run leaves its answer and evidence there.
  std::vector<int> inputs;
  int answer = -1;
  int evidence = -1;
  int progress = -1;
  int output = -1;  ///< The job's, which is a file.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerRequest, algo, module, threads, device, once, repeats,
                                   inputs, answer, evidence, progress, output)

void run_worker(const std::string& request);

}  // namespace assay
