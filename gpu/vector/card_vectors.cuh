#pragma once

#include "algorithms/vector/vector_cell.hpp"
#include "gpu/device.cuh"
#include "gpu/stager.cuh"

namespace assay::vectors {

/// A GPU cell's vectors. Each is followed by zeros up to a multiple of 16 bytes.
template <class T>
class CardVectors : public Cell {
 public:
  CardVectors(const Input<T>& input, const Job& job)
      : input_(input),
        device_(job),
        x_(length_if_all_fit(input)),
        y_(input.y_size()),
        out_(input.out_size()),
        flood_(input.cold ? 2 * device_.platform().cache_bytes : 0),
        stager_(job, x_.bytes()) {
    gpu::wait();
  }

  void upload() override {
    stager_.upload(x_, input_.x);
    if (y_.size() > 0) stager_.upload(y_, input_.y);
  }

  void arrange() override {
    out_.fill_bytes(0xff);
    flood_.fill_bytes(0);
    gpu::probe<<<1, 1>>>();  // The first launch after a long upload is slow, whatever it runs.
    gpu::wait();
  }

  /// A reduction's value reaches the host as part of its compute.
  void download(Bytes answer) override {
    auto* values = reinterpret_cast<T*>(answer.data());
    if (operation_of(input_.op).writes > 0) {
      stager_.download(values, result());
    } else {
      *values = value_;
    }
  }

  [[nodiscard]] Platform platform() const override { return device_.platform(stager_.threads()); }

 protected:
  [[nodiscard]] Operands<T> operands() const {
    return {x_.data(), (y_.size() > 0 ? y_ : x_).data(), result().data(), input_.n};
  }
  void take_value(double value) { value_ = static_cast<T>(value); }
  static void wait() { gpu::wait(); }

 private:
  /// One pass over the bus takes longer than the host needs for the whole operation, so vectors are
  /// never streamed.
  static size_t length_if_all_fit(const Problem& problem) {
    gpu::require_memory(problem.held_bytes());
    return problem.n;
  }

  [[nodiscard]] const gpu::Buffer<T>& result() const { return input_.op == Op::axpy ? y_ : out_; }

  Input<T> input_;
  gpu::Device device_;
  gpu::Buffer<T> x_;
  gpu::Buffer<T> y_;
  gpu::Buffer<T> out_;
  gpu::Buffer<char> flood_;  ///< Written to empty the cache.
  gpu::Stager stager_;
  T value_ = 0;
};

}  // namespace assay::vectors
