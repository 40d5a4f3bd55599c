// The vector operations, each declared once.
#pragma once

#include <cmath>
#include <limits>
#include <type_traits>

#include "algorithms/cell.hpp"
#include "datasets/base/dtype.hpp"

namespace assay::vectors {

enum class Op : u8 { copy, scale, add, triad, axpy, dot, sum, nrm2, scan };

struct Operation {
  const char* name;
  size_t reads;       ///< Vectors: x, or x and y.
  size_t writes;      ///< 0 for a reduction.
  size_t arithmetic;  ///< Operations for each element.
};

inline constexpr std::array operations{
    Operation{"copy", 1, 1, 0},  Operation{"scale", 1, 1, 1}, Operation{"add", 2, 1, 1},
    Operation{"triad", 2, 1, 2}, Operation{"axpy", 2, 1, 2},  Operation{"dot", 2, 0, 2},
    Operation{"sum", 1, 0, 1},   Operation{"nrm2", 1, 0, 2},  Operation{"scan", 1, 1, 1}};

constexpr const Operation& operation_of(Op op) { return operations[static_cast<size_t>(op)]; }

template <Op op>
inline constexpr bool reduces = operation_of(op).writes == 0;
template <Op op>
inline constexpr bool reads_y = operation_of(op).reads == 2;

inline constexpr int scalar = 3;

/// What one element writes, or adds to a sum. `Value` is a `T`, or a SIMD vector of them.
template <Op op, class T, class Value>
ASSAY_SHARED Value element(Value x, [[maybe_unused]] Value y) {
  if constexpr (op == Op::scale) x = T{scalar} * x;
  if constexpr (op == Op::add) x = x + y;
  if constexpr (op == Op::triad) x = x + (T{scalar} * y);
  if constexpr (op == Op::axpy) x = (T{scalar} * x) + y;
  if constexpr (op == Op::dot) x = x * y;
  if constexpr (op == Op::nrm2) x = x * x;
  return x;
}

/// A reduction, from `sum_terms(factor)`: the sum of its elements with x times `factor`. If a
/// norm's squares overflow or vanish, it sums them again at a scale where they cannot.
template <Op op, class T, class SumTerms>
inline __attribute__((always_inline)) double reduce_safely(size_t n, SumTerms sum_terms) {
  using Limits = std::numeric_limits<T>;
  const double sum = sum_terms(T{1});
  if (op != Op::nrm2) return sum;
  const double least = static_cast<double>(n) * (Limits::min() / Limits::epsilon());
  if (sum >= least && sum <= std::numeric_limits<double>::max()) return std::sqrt(sum);
  constexpr int shift = Limits::max_exponent * 7 / 10;
  const T factor = std::ldexp(T{1}, sum < least ? shift : -shift);
  return std::sqrt(sum_terms(factor)) / factor;
}

struct Problem {
  size_t n = 0;  ///< This rank's elements.
  Op op = Op::copy;
  Dtype dtype = Dtype::f32;
  bool cold = false;  ///< Empty the caches before each run.
  size_t first = 0;   ///< The elements of the ranks before it.
  size_t whole = n;

  [[nodiscard]] size_t vector_bytes() const { return n * size_of(dtype); }
  [[nodiscard]] size_t y_size() const { return operation_of(op).reads == 2 ? n : 0; }
  /// Of a vector for the result; axpy's is y itself.
  [[nodiscard]] size_t out_size() const { return op == Op::axpy ? 0 : operation_of(op).writes * n; }
  [[nodiscard]] size_t moved_bytes() const {
    return (operation_of(op).reads + operation_of(op).writes) * vector_bytes();
  }
  [[nodiscard]] size_t held_bytes() const { return (n + y_size() + out_size()) * size_of(dtype); }
  /// The elements of the answer: a vector, or a reduction's one value.
  [[nodiscard]] size_t answer_count() const { return operation_of(op).writes > 0 ? n : 1; }
};

/// The inputs are the problem, x and y.

template <class T>
struct Input : Problem {
  explicit Input(std::span<const ConstBytes> inputs)
      : Problem(problem_in<Problem>(inputs)),
        x(reinterpret_cast<const T*>(inputs[1].data())),
        y(reinterpret_cast<const T*>(inputs[2].data())) {}

  const T* x;
  const T* y;
};

/// Calls `body` with `op` as a constant.
template <size_t Index = 0, class Body>
decltype(auto) with_op(Op op, Body&& body) {
  if constexpr (Index + 1 < operations.size()) {
    if (static_cast<size_t>(op) != Index) return with_op<Index + 1>(op, body);
  }
  return body(std::integral_constant<Op, static_cast<Op>(Index)>());
}

}  // namespace assay::vectors
