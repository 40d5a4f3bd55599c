#include "bench/measure/measure.hpp"

#include <fmt/format.h>
#include <omp.h>

#include "algorithms/ceilings/workload.hpp"
#include "bench/measure/rates.hpp"
#include "bench/measure/worker.hpp"
#include "bench/report/statistics.hpp"
#include "bench/toolchain/process.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

Json timing(const std::vector<double>& samples) {
  return {{"median", median(samples)}, {"samples", samples}};
}

void add_timings(const Json& report, Json& seconds) {
  seconds["startup"] = report.at("startup");
  if (report.contains("jit")) seconds["jit"] = report.at("jit");
  seconds["cold"] = report.at("startup").get<double>() + report.at("first").get<double>();
  std::vector<double> totals;
  for (const auto& [phase, values] : report.at("samples").items()) {
    const std::vector<double> samples = values;
    seconds[phase] = timing(samples);
    if (phase == "communication") continue;
    totals.resize(samples.size());
    for (size_t i = 0; i < samples.size(); ++i) totals[i] += samples[i];
  }
  seconds["total"] = timing(totals);
}

Json make_row(const CellFile& cell, const Json& report, const Json& workload,
              const Verdict& verdict) {
  constexpr std::array statuses{"exact", "approximate", "inaccurate", "failed"};
  Json row{{"algo", cell.algo},
           {"backend", cell.backend},
           {"impl", cell.impl},
           {"threads", report.value("threads", 0)},
           {"ranks", job_ranks().count},
           {"cell", {{"unit", cell.unit}, {"flags", cell.flags}}},
           {"workload", workload},
           {"status", statuses.at(static_cast<size_t>(verdict.status))},
           {"verified", verdict.verified()}};
  row["cell"].update(Json::parse(cell.build));
  for (const char* key : {"command", "code_hash"}) {
    if (report.contains(key)) row["cell"][key] = report.at(key);  // The module's own word.
  }
  if (!report.value("device", "").empty()) row["device"] = report.at("device");
  if (report.value("streamed_bytes", size_t{0}) > 0)
    row["streamed_bytes"] = report.at("streamed_bytes");
  if (!verdict.method.empty()) row["checked"] = verdict.method;
  if (verdict.status != Status::exact) row["reason"] = verdict.reason;
  if (verdict.error > 0) row["error"] = verdict.error;
  return row;
}

/// The worst of the ranks' verdicts, each on its own part.
Verdict joint_verdict(const Verdict& own) {
  const Ranks& ranks = job_ranks();
  const auto findings = ranks.each(std::pair(own.status, own.error));
  const auto worst = std::ranges::max_element(findings);
  const bool speaks = worst - findings.begin() == static_cast<std::ptrdiff_t>(ranks.index);
  const std::vector<char> reason =
      ranks.gather<char>(std::span(own.reason).first(speaks ? own.reason.size() : 0));
  return {worst->first, {reason.begin(), reason.end()}, worst->second, own.method};
}

}  // namespace

Measurer::Measurer(const Algorithm& algorithm, Workload& workload, const RunOptions& options,
                   const SharedMemory& progress)
    : algorithm_(&algorithm),
      workload_(&workload),
      options_(options),
      progress_(&progress),
      answer_(workload.answer_size(), "the answer"),
      evidence_(workload.evidence_size(), "the verifier's evidence") {}

Measurement Measurer::measure(const CellFile& cell, size_t repeats) {
  const Json report = run_worker_on(cell, repeats > 0 ? repeats : options_.repeats);
  Json seconds = workload_->shared_seconds();
  Stopwatch watch;
  Verdict verdict = judge(cell, report);
  if (const auto effort = workload_->effort(cell.impl);
      effort && verdict.status != Status::failed) {
    const std::vector<double> samples = report.at("samples").at("compute");
    if (beats_the_memory(*effort, median(samples), report.at("cache_bytes"),
                         report.at("rated_bandwidth"))) {
      verdict.note(Status::failed, "its time is faster than the card's rated bandwidth allows");
    }
  }
  verdict = joint_verdict(verdict);
  seconds["verify"] = watch.lap();
  if (verdict.verified() && !std::exchange(settled_, true)) {
    workload_->settle(answer_.bytes());
    watch.lap();
    const auto again = [&](int output) { replay(cell, report.at("answer"), output); };
    if (workload_->write(answer_.bytes(), again)) seconds["write"] = watch.lap();
  }

  Json row = make_row(cell, report, workload_->describe(), verdict);
  if (verdict.status == Status::failed) return {row, report.value("exit", Exit::failed)};
  row["answer"] = report.at("answer");
  add_timings(report, seconds);
  row["seconds"] = seconds;
  if (report.contains("waited")) row["waited"] = report.at("waited");
  Measurement measurement{row, Exit::ok, report.at("cache_bytes")};
  add_rate(cell, measurement);
  return measurement;
}

void Measurer::add_rate(const CellFile& cell, Measurement& measurement) const {
  const auto effort = workload_->effort(cell.impl);
  if (cell.backend == "emulated" || job_ranks().count > 1) return;
  const double seconds = measurement.row.at("seconds").at("compute").at("median");
  if (measurement.row.contains("streamed_bytes")) {
    measurement.row["rate"] = describe_streaming(measurement.row["streamed_bytes"], seconds);
    return;
  }
  if (!effort) return;
  measurement.row["rate"] = describe_rate(*effort, seconds, measurement.cache_bytes);
}

void Measurer::replay(const CellFile& cell, const Json& answer, int output) {
  const Json report = run_worker_on(cell, 1, output);
  if (report.contains("error") || report.at("answer") != answer) {
    fail(report.value("exit", Exit::failed), "nothing was written to --output: {}",
         report.value("error", "the run that listed the answer gave another one"));
  }
}

Json Measurer::run_worker_on(const CellFile& cell, size_t repeats, int output) {
  WorkerRequest request{cell.algo,
                        cell.module,
                        options_.threads,
                        options_.device,
                        options_.gpu_memory,
                        options_.once || output >= 0,
                        repeats,
                        {},
                        answer_.region(),
                        evidence_.region(),
                        progress_->region(),
                        output};
  for (const SharedMemory* input : workload_->inputs()) request.inputs.push_back(input->region());
  if (job_ranks().count > 1) return work_as_rank(request, options_.timeout);
  Launch launch{
      {std::filesystem::read_symlink("/proc/self/exe"), std::string(worker_command),
       nlohmann::json(request).dump()},
      {fmt::format("OMP_NUM_THREADS={}", options_.threads)},
      {request.answer.descriptor, request.evidence.descriptor, request.progress.descriptor}};
  for (const Region& input : request.inputs) launch.descriptors.push_back(input.descriptor);
  if (output >= 0) launch.descriptors.push_back(output);
  // A new thread can start on a busy core, where spinning at a barrier would stall a short run.
  if (request.once && algorithm_ != &ceilings::algorithm() &&
      std::getenv("GOMP_SPINCOUNT") == nullptr) {
    launch.environment.emplace_back("GOMP_SPINCOUNT=3000");
  }
  omp_pause_resource_all(omp_pause_soft);  // This process's idle threads would spin as well.
  const Ending ending = run_child(launch, options_.timeout, progress_->as<Progress>()[0].done);
  if (!ending.fault.empty()) return {{"error", ending.fault}};
  Json report = Json::parse(ending.output, nullptr, false);
  return report.is_object() ? report : Json{{"error", "it ended without a report"}};
}

Verdict Measurer::judge(const CellFile& cell, const Json& report) {
  if (report.contains("error")) return {Status::failed, report.at("error"), 0, {}};
  const auto [known, fresh] = verdicts_.try_emplace(hash_of({answer_.bytes(), evidence_.bytes()}));
  if (fresh) known->second = workload_->verify(answer_.bytes(), evidence_.bytes());
  Verdict verdict = known->second;
  if (verdict.status == Status::failed) return verdict;

  const bool tuned = cell.impl == "tuned";
  const Json& answer = report.at("answer");
  size_t number = 0;
  for (const Json& repeat : report.at("repeats")) {
    ++number;
    if (repeat == answer) continue;
    const bool explained = !tuned && algorithm_->agree(workload_->describe(), answer, repeat);
    verdict.note(explained ? Status::approximate : Status::failed,
                 fmt::format("repeat {} gave another answer than the verified run", number));
  }
  if (tuned && verdict.status == Status::exact) {
    if (tuned_hash_.empty()) tuned_hash_ = answer.at("hash");
    if (answer.at("hash") != tuned_hash_) {
      verdict.note(Status::failed, "its answer differs from the other tuned cell's");
    }
  }
  const Status promised = algorithm_->exact ? Status::exact : Status::approximate;
  if (tuned && verdict.status > promised) verdict.status = Status::failed;
  return verdict;
}

}  // namespace assay
