// The cell $ASSAY_SLOWED_CELL, with its compute made 20% longer on inputs of $ASSAY_SLOWED_BYTES.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>
#include <string>

#include "algorithms/cell.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

std::string required(const char* variable) {
  const char* value = std::getenv(variable);
  if (value == nullptr) throw std::runtime_error(std::string(variable) + " is not set");
  return value;
}

class Slowed : public Cell {
 public:
  explicit Slowed(const Job& job)
      : slow_(std::ranges::any_of(job.inputs, [](ConstBytes input) {
          constexpr size_t most_padding = 4096;
          return input.size() - std::stoull(required("ASSAY_SLOWED_BYTES")) < most_padding;
        })) {
    void* library = dlopen(required("ASSAY_SLOWED_CELL").c_str(), RTLD_NOW);
    if (library == nullptr) throw std::runtime_error(dlerror());
    cell_ = static_cast<const Module*>(dlsym(library, "assay_module"))->make_cell(job);
  }

  void compute(Bytes evidence) override {
    const Stopwatch watch;
    cell_->compute(evidence);
    for (const double end = 1.2 * watch.seconds(); slow_ && watch.seconds() < end;) continue;
  }

  void upload() override { cell_->upload(); }
  void arrange() override { cell_->arrange(); }
  void download(Bytes answer) override { cell_->download(answer); }
  void deliver(Bytes answer) override { cell_->deliver(answer); }
  [[nodiscard]] Platform platform() const override { return cell_->platform(); }
  [[nodiscard]] size_t runs_in_a_sample() const override { return cell_->runs_in_a_sample(); }

 private:
  bool slow_;
  std::unique_ptr<Cell> cell_;
};

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return std::make_unique<Slowed>(job); }

}  // namespace assay
