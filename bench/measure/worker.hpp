// The worker: a fresh process that loads one cell, times it, and prints a report as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "algorithms/algorithm.hpp"

namespace assay {

/// `bench` becomes a worker when this is its first argument, and a `WorkerRequest` its second.
inline constexpr std::string_view worker_command = "--worker";

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Region, descriptor, offset, size)

struct WorkerRequest {
  std::string algo;
  std::string module;
  int threads = 1;
  int device = 0;
  size_t gpu_memory = 0;
  bool once = false;
  size_t repeats = 0;  ///< 0 lets the worker choose from the time of the first run.
  std::vector<Region> inputs;
  // The first run leaves its answer and evidence here.
  Region answer;
  Region evidence;
  Region progress;
  int output = -1;  ///< The job's, which is a file.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerRequest, algo, module, threads, device, gpu_memory, once,
                                   repeats, inputs, answer, evidence, progress, output)

void run_worker(const std::string& request);

/// For a rank, which is its own worker. Each gets the same report, on the whole job; a failure is
/// thrown.
Json work_as_rank(const WorkerRequest& request, double patience);

}  // namespace assay
