// The interface between the harness and a cell: one backend and impl, built as a module.
#pragma once

#include <array>
#include <atomic>
#include <memory>
#include <span>

#include "datasets/base/ranks.hpp"

namespace assay {

/// Raise this when anything in this file, or an algorithm's inputs or answer, changes shape.
inline constexpr int interface_version = 5;

using Bytes = std::span<std::byte>;
using ConstBytes = std::span<const std::byte>;

/// An algorithm's first input is the plain struct that states its problem.
template <class Problem>
const Problem& problem_in(std::span<const ConstBytes> inputs) {
  return *reinterpret_cast<const Problem*>(inputs[0].data());
}

/// How far a run has got. A cell that stops advancing it is taken to hang.
struct Progress {
  std::atomic<u64> done;
  std::atomic<u64> total;
};

struct Job {
  std::span<const ConstBytes> inputs;  ///< Read-only, laid out as the algorithm defines.
  int threads = 1;
  int device = 0;  ///< Or -1, for the ranks of a host to take its cards in turn.
  Progress* progress = nullptr;
  int output = -1;  ///< A file for an answer that is too large to hold, when one is wanted.
  size_t gpu_memory = ~size_t{0};  ///< The most that the cell may allocate on the card.
  const Ranks* ranks = &alone;     ///< With whom a tuned cell shares the work.
};

/// What a cell really ran on.
struct Platform {
  int threads = 1;
  std::array<char, 256> device{};  ///< Empty for the host.
  size_t cache_bytes = 0;          ///< Of the last level; 0 if the cell does not say.
  double rated_bandwidth = 0;      ///< Of the memory, in bytes a second; 0 if unknown.
  double jit_seconds = 0;          ///< The part of start-up in which the driver compiled older PTX.
  size_t streamed_bytes = 0;  ///< Sent to the card in the last compute, for want of room there.
};

/// Construction is start-up: contexts and allocation, but no look at the data. Upload, compute and
/// download are timed. Each method returns when its work is complete, or throws an `Error`.
class Cell {
 public:
  Cell() = default;
  Cell(const Cell&) = delete;
  Cell& operator=(const Cell&) = delete;
  virtual ~Cell() = default;

  /// Moves the input's bytes, and derives nothing from them.
  virtual void upload() = 0;
  /// Sets the scene for compute: poisons what it will write, and empties caches if that is asked.
  virtual void arrange() {}
  /// `evidence` takes what the verifier needs beyond the answer. It is empty in timed repeats.
  virtual void compute(Bytes evidence) = 0;
  virtual void download(Bytes answer) = 0;
  /// Hands over an answer that was in host memory already, and so needed no download.
  virtual void deliver(Bytes /*answer*/) {}
  [[nodiscard]] virtual Platform platform() const = 0;
  /// A timed sample is the mean of this many runs.
  [[nodiscard]] virtual size_t runs_in_a_sample() const { return 1; }
};

/// Each cell's source defines this.
std::unique_ptr<Cell> make_cell(const Job& job);

/// The type of a module's one exported symbol, `assay_module`.
struct Module {
  int version;
  const char* command;
  const char* code_hash;
  std::unique_ptr<Cell> (*make_cell)(const Job& job);
};

}  // namespace assay
