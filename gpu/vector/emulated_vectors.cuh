// What stands in for card_vectors.cuh on the `emulated` backend.
#pragma once

#include <algorithm>
#include <vector>

#include "algorithms/vector/vector_cell.hpp"
#include "gpu/thrust_system.cuh"

namespace assay::vectors {

/// It has no cache to empty, as the upload has just been through the processor's.
template <class T>
class CardVectors : public Cell {
 public:
  CardVectors(const Input<T>& input, const Job& job)
      : input_(input), device_(job), x_(input.n), y_(input.y_size()), out_(input.answer_count()) {}

  void upload() override {
    std::copy_n(input_.x, x_.size(), x_.begin());
    std::copy_n(input_.y, y_.size(), y_.begin());
  }
  void arrange() override { std::ranges::fill(out_, std::numeric_limits<T>::quiet_NaN()); }
  void download(Bytes answer) override {
    std::ranges::copy(result(), reinterpret_cast<T*>(answer.data()));
  }
  [[nodiscard]] Platform platform() const override { return device_.platform(); }

 protected:
  [[nodiscard]] Operands<T> operands() const {
    return {x_.data(), (y_.empty() ? x_ : y_).data(), result().data(), input_.n};
  }
  void take_value(double value) { out_[0] = static_cast<T>(value); }
  static void wait() {}

 private:
  [[nodiscard]] std::vector<T>& result() const { return input_.op == Op::axpy ? y_ : out_; }

  Input<T> input_;
  gpu::Device device_;
  std::vector<T> x_;
  mutable std::vector<T> y_;
  mutable std::vector<T> out_;
};

}  // namespace assay::vectors
