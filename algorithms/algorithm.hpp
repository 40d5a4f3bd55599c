// What the harness knows of an algorithm.
#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <vector>

#include "algorithms/cell.hpp"
#include "algorithms/settings.hpp"
#include "algorithms/verdict.hpp"
#include "datasets/base/shared_memory.hpp"

namespace assay {

using Json = nlohmann::ordered_json;

/// The least that a compute must do, to set beside a machine's ceilings.
struct Effort {
  double bytes = 0;  ///< Read and written.
  double operations = 0;
  size_t held_bytes = 0;  ///< What a cache would have to hold.
  Dtype dtype = Dtype::f32;
  bool writes = false;  ///< Whether a fair share of the bytes is written.
  bool cold = false;    ///< Whether the caches start empty.
};

/// One problem with its data, loaded once and given to every cell.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// A row's `workload`. Rows whose descriptions are equal did the same work.
  [[nodiscard]] virtual Json describe() const = 0;
  /// Lines for the user: what the problem is, and how its file was read.
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
  /// Seconds by phase, for the phases that all rows share.
  [[nodiscard]] virtual Json shared_seconds() const = 0;

  [[nodiscard]] virtual std::vector<const SharedMemory*> inputs() const = 0;
  [[nodiscard]] virtual size_t answer_size() const = 0;
  [[nodiscard]] virtual size_t evidence_size() const = 0;

  /// Nothing where the work depends on the method.
  [[nodiscard]] virtual std::optional<Effort> effort(const std::string& /*impl*/) const {
    return std::nullopt;
  }
  /// Whether it has too few rows to stand for the same problem with more.
  [[nodiscard]] virtual bool too_small() const { return false; }

  [[nodiscard]] virtual Verdict verify(ConstBytes answer, ConstBytes evidence) const = 0;
  /// Takes the first verified answer, to fix whatever later rows must share with it.
  virtual void settle(ConstBytes /*answer*/) {}
  /// Runs the verified cell again with a file as its job's `output`. It throws unless that run ends
  /// with the same answer.
  using Replay = std::function<void(int descriptor)>;
  /// Writes a verified answer where `--output` says; false if that is not given.
  virtual bool write(ConstBytes /*answer*/, const Replay& /*replay*/) { return false; }
};

/// The workloads of the flag matrix, as NAME=VALUE words: small enough for unoptimised code.
struct Trial {
  const char* host = "";
  const char* device = "";
};

struct Algorithm {
  const char* name;
  const char* summary;
  std::span<const Option> options;
  /// Reports long work through `progress`.
  std::unique_ptr<Workload> (*load)(const Settings& settings, Progress& progress);
  /// A row's `answer`, with at least a `hash`. It must cope with a wrong answer's bytes.
  Json (*summarise)(std::span<const ConstBytes> inputs, ConstBytes answer);
  /// Whether two summaries differ by no more than the order of rounding explains.
  bool (*agree)(const Json& workload, const Json& first, const Json& repeat);
  Trial trial{};
  /// Whether `tuned` promises the reference's bits, and not only a bounded error.
  bool exact = true;
  /// The settings of each workload that the user's ask for; null if there is always one.
  std::vector<Settings> (*variants)(const Settings& settings) = nullptr;
};

std::span<const Algorithm> catalog();
Names algorithm_names();
const Algorithm& find_algorithm(const std::string& name);

}  // namespace assay
