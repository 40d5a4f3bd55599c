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

  [[nodiscard]] virtual Verdict verify(ConstBytes answer, ConstBytes evidence) const = 0;
  /// Takes the first verified answer, to fix whatever later rows must share with it.
  virtual void settle(ConstBytes /*answer*/) {}
  /// Runs the verified cell again with a file as its job's `output`. It throws unless that run ends
  /// with the same answer.
  using Replay = std::function<void(int descriptor)>;
  /// Writes a verified answer where `--output` says; false if that is not given.
  virtual bool write(ConstBytes answer, const Replay& replay) = 0;
};

struct Option {
  const char* name;
  const char* value;
  const char* help;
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
  bool (*agree)(const Json& first, const Json& repeat);
};

std::span<const Algorithm> catalog();
const Algorithm& find_algorithm(const std::string& name);

}  // namespace assay
