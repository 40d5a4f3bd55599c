#include "bench/measure/worker.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <thread>

#include "algorithms/ceilings/workload.hpp"
#include "bench/measure/cells.hpp"
#include "bench/measure/waiting.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

/// The last is a part of compute.
constexpr std::array phases{"upload", "compute", "download", "communication"};

/// Every byte set: NaN as a float, and out of range as an index.
constexpr std::byte poison{0xff};

/// Enough repeats to fill about a second, within bounds.
size_t repeats_for(double seconds) {
  return static_cast<size_t>(std::clamp(1 / seconds, seconds > 2 ? 3.0 : 5.0, 30.0));
}

/// Keeps each repetition's phases, and prints nothing.
class Collector : public benchmark::BenchmarkReporter {
 public:
  explicit Collector(Json& samples) : samples_(&samples) {}
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      for (const char* phase : phases) (*samples_)[phase].push_back(run.counters.at(phase).value);
    }
  }

 private:
  Json* samples_;
};

class Worker {
 public:
  explicit Worker(WorkerRequest request)
      : request_(std::move(request)),
        algorithm_(request_.algo == ceilings::algorithm().name ? &ceilings::algorithm()
                                                               : &find_algorithm(request_.algo)),
        answer_(SharedMemory::map_of(request_.answer, true)),
        evidence_(SharedMemory::map_of(request_.evidence, true)),
        progress_(SharedMemory::map_of(request_.progress, true)) {
    for (const Region region : request_.inputs) {
      views_.emplace_back(inputs_.emplace_back(SharedMemory::map_of(region, false)).bytes());
    }
  }

  void run(Json& report) {
    const Stopwatch startup;
    const Module& module = load_module(request_.module);
    report["command"] = module.command;
    report["code_hash"] = module.code_hash;
    cell_ = module.make_cell({views_, request_.threads, request_.device,
                              progress_.as<Progress>().data(), request_.output, request_.gpu_memory,
                              &ranks_});
    report["startup"] = ranks_.greatest(startup.seconds());
    const Platform platform = cell_->platform();
    report["threads"] = ranks_.total(platform.threads);
    report["device"] = platform.device.data();
    report["cache_bytes"] = platform.cache_bytes;
    report["rated_bandwidth"] = platform.rated_bandwidth;
    if (platform.jit_seconds > 0) report["jit"] = platform.jit_seconds;

    const Stopwatch whole_run;
    const Times first = time_runs(1, answer_.bytes(), evidence_.bytes());
    report["first"] = total(first);
    report["answer"] = algorithm_->summarise(views_, answer_.bytes());
    report["repeats"] = Json::array();
    if (request_.once) {
      for (size_t i = 0; i < phases.size(); ++i) report["samples"][phases.at(i)] = {first.at(i)};
    } else {
      repeat(request_.repeats > 0 ? request_.repeats
                                  : repeats_for(ranks_.greatest(whole_run.seconds())),
             report);
    }
    if (ranks_.count == 1) report["samples"].erase(phases.back());
    report["streamed_bytes"] = ranks_.total(cell_->platform().streamed_bytes);
  }

 private:
  using Times = std::array<double, phases.size()>;
  static double total(const Times& times) { return times[0] + times[1] + times[2]; }

  /// The mean of `runs`.
  Times time_runs(size_t runs, Bytes answer, Bytes evidence) {
    constexpr size_t piece = size_t{4} << 20;
    for (const Bytes bytes : {answer, evidence}) {
      in_parallel(ceil_div(bytes.size(), piece), [&](size_t i) {
        std::ranges::fill(bytes.subspan(i * piece, lesser(piece, bytes.size() - (i * piece))),
                          poison);
      });
    }
    Times times{};
    for (size_t i = 0; i < runs; ++i) {
      ++progress_.as<Progress>()[0].done;
      if (ranks_.count > 1) ranks_.meet();
      Stopwatch watch;
      cell_->upload();
      times[0] += watch.lap();
      cell_->arrange();
      if (ranks_.count > 1) ranks_.meet();
      const double exchanging = ranks_.seconds();
      watch.lap();
      cell_->compute(evidence);
      times[1] += watch.lap();
      cell_->download(answer);
      times[2] += watch.lap();
      times[3] += ranks_.seconds() - exchanging;
    }
    cell_->deliver(answer);
    // A phase lasts as long as its slowest rank; communication is the mean.
    for (double& time : std::span(times).first(3)) time = ranks_.greatest(time);
    times[3] = ranks_.total(times[3]) / static_cast<double>(ranks_.count);
    for (double& time : times) time /= static_cast<double>(runs);
    return times;
  }

  void repeat(size_t repeats, Json& report) {
    const SharedMemory scratch(answer_.bytes().size(), "the answer");
    Json answers = Json::array();
    const size_t runs = ranks_.each(cell_->runs_in_a_sample())[0];
    const auto timed = [&](benchmark::State& state) {
      for ([[maybe_unused]] auto iteration : state) {
        const Times times = time_runs(runs, scratch.bytes(), {});
        state.SetIterationTime(total(times));
        for (size_t i = 0; i < phases.size(); ++i) state.counters[phases.at(i)] = times.at(i);
        answers.push_back(algorithm_->summarise(views_, scratch.bytes()));
      }
    };
    benchmark::ClearRegisteredBenchmarks();
    benchmark::RegisterBenchmark("cell", timed)
        ->UseManualTime()
        ->Iterations(1)
        ->Repetitions(static_cast<int>(repeats));
    Json samples;
    Collector collector(samples);
    const WaitWatch waiting;
    benchmark::RunSpecifiedBenchmarks(&collector, "cell");
    report["waited"] = std::round(1000 * ranks_.greatest(waiting.share())) / 1000;
    report["samples"] = samples;
    report["repeats"] = answers;
  }

  const Ranks& ranks_ = job_ranks();
  WorkerRequest request_;
  const Algorithm* algorithm_;
  SharedMemory answer_;
  SharedMemory evidence_;
  SharedMemory progress_;
  std::vector<SharedMemory> inputs_;
  std::vector<ConstBytes> views_;
  std::unique_ptr<Cell> cell_;
};

}  // namespace

Json work_as_rank(const WorkerRequest& request, double patience) {
  // No parent watches a rank, so it ends itself if it hangs, and mpirun then ends the rest.
  const std::jthread watchdog([&](const std::stop_token& stop) {
    const SharedMemory shared = SharedMemory::map_of(request.progress, false);
    const std::atomic<u64>& done = shared.as<Progress>()[0].done;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    Stopwatch still;
    for (u64 seen = done; !stop.stop_requested();) {
      std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(200),
                                             [] { return false; });
      if (std::exchange(seen, done) != done || job_ranks().exchanging) still.lap();
      if (still.seconds() < patience) continue;
      fmt::print(stderr, "bench: rank {} made no progress for {} s\n", job_ranks().index, patience);
      std::_Exit(std::to_underlying(Exit::failed));
    }
  });
  Json report = Json::object();
  Worker(request).run(report);
  return report;
}

void run_worker(const std::string& request) {
  // Whatever a cell prints goes to standard error, clear of the report.
  std::FILE* channel = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);
  Json report = Json::object();
  const auto record = [&](Exit status, const char* message) {
    report["error"] = message;
    report["exit"] = status;
  };
  try {
    Worker(nlohmann::json::parse(request).get<WorkerRequest>()).run(report);
  } catch (const Error& error) {
    record(error.status(), error.what());
  } catch (const std::bad_alloc&) {
    record(Exit::limit, "it ran out of memory");
  } catch (const std::exception& error) {
    record(Exit::failed, error.what());
  }
  fmt::print(channel, "{}", report.dump(-1, ' ', false, Json::error_handler_t::replace));
  if (std::fclose(channel) != 0) fail(Exit::failed, "cannot report: {}", system_reason());
}

}  // namespace assay
