// Vector operations on Eigen and the standard library, which run them on one thread.
#include <Eigen/Core>
#include <numeric>

#include "cpu/vector/host_vectors.hpp"

namespace assay {
namespace vectors {
namespace {

template <class T>
class Expressions {
 public:
  Expressions(const Problem& /*problem*/, const Cell& /*cell*/) {}

  template <Op op>
  static void map(Operands<T> v) {
    Eigen::Map<Column, Eigen::Aligned64> out(v.out, static_cast<Eigen::Index>(v.n));
    const View x = view(v.x, v.n);
    const View y = view(v.y, v.n);
    if constexpr (op == Op::copy) out = x;
    if constexpr (op == Op::scale) out = T{scalar} * x;
    if constexpr (op == Op::add) out = x + y;
    if constexpr (op == Op::triad) out = x + (T{scalar} * y);
    if constexpr (op == Op::axpy) out += T{scalar} * x;
  }

  template <Op op>
  static double reduce(Operands<T> v) {
    const View x = view(v.x, v.n);
    if constexpr (op == Op::dot) return x.dot(view(v.y, v.n));
    return op == Op::sum ? x.sum() : x.norm();
  }

  static void scan(Operands<T> v) { std::inclusive_scan(v.x, v.x + v.n, v.out); }

 private:
  using Column = Eigen::Vector<T, Eigen::Dynamic>;
  using View = Eigen::Map<const Column, Eigen::Aligned64>;

  static View view(const T* values, size_t n) { return {values, static_cast<Eigen::Index>(n)}; }
};

template <class T>
using Memory = HostVectors<T, ~size_t{0}>;

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::Memory, vectors::Expressions>(job);
}

}  // namespace assay
