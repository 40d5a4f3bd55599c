// The cell around a set of kernels, written once for every backend and impl.
#pragma once

#include "algorithms/vector/problem.hpp"

namespace assay::vectors {

/// A cell's own copies of the vectors.
template <class T>
struct Operands {
  const T* x = nullptr;
  const T* y = nullptr;  ///< x again, if the operation reads one vector.
  T* out = nullptr;
  size_t n = 0;
  double before = 0;  ///< What a tuned scan starts from: the sum on earlier ranks.
};

/// `Memory` is a backend's cell but for the kernels. `Kernels` has `map<op>(operands)`,
/// `scan(operands)` and `reduce<op>(operands)`, which returns the value.
template <class Memory, class Kernels, Op op>
class VectorCell final : public Memory {
 public:
  template <class T>
  VectorCell(const Input<T>& input, const Job& job)
      : Memory(input, job), kernels_(input, *this), ranks_(job.ranks) {}

  void compute(Bytes /*evidence*/) override {
    if constexpr (reduces<op>) {
      const double own = kernels_.template reduce<op>(this->operands());
      this->take_value(ranks_->count > 1 ? join(own, ranks_->count) : own);
    } else {
      if constexpr (op == Op::scan) {
        auto v = this->operands();
        if (ranks_->count > 1) v.before = join(kernels_.template reduce<Op::sum>(v), ranks_->index);
        kernels_.scan(v);
      } else {
        kernels_.template map<op>(this->operands());
      }
      Memory::wait();
    }
  }

  /// A run of a few microseconds is too short to time alone.
  [[nodiscard]] size_t runs_in_a_sample() const override {
    return lesser<size_t>(1 + ((size_t{1} << 22) / (this->operands().n + 1)), 100);
  }

 private:
  /// The values of the first `count` ranks as one.
  [[nodiscard]] __attribute__((noinline)) double join(double own, size_t count) const {
    const std::vector<double> values = ranks_->each(own);
    double joined = 0;
    for (const double value : std::span(values).first(count)) {
      joined = op == Op::nrm2 ? std::hypot(joined, value) : joined + value;
    }
    return joined;
  }

  Kernels kernels_;
  const Ranks* ranks_;
};

template <template <class> class Memory, template <class> class Kernels>
std::unique_ptr<Cell> make_vector_cell(const Job& job) {
  const auto& problem = problem_in<Problem>(job.inputs);
  return with_type(problem.dtype, [&]<class T>(T) {
    return with_op(problem.op, [&]<class Tag>(Tag) -> std::unique_ptr<Cell> {
      return std::make_unique<VectorCell<Memory<T>, Kernels<T>, Tag::value>>(Input<T>(job.inputs),
                                                                             job);
    });
  });
}

}  // namespace assay::vectors
