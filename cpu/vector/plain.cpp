// Vector operations, plain: one loop each, in the data's precision, shared among all the threads.
#include "cpu/vector/host_vectors.hpp"

namespace assay {
namespace vectors {
namespace {

template <class T>
class Loops {
 public:
  Loops(const Problem& /*problem*/, const Cell& cell) : threads_(cell.platform().threads) {}

  template <Op op>
  void map(Operands<T> v) const {
#pragma omp parallel for num_threads(threads_)
    for (size_t i = 0; i < v.n; ++i) v.out[i] = element<op, T>(v.x[i], v.y[i]);
  }

  template <Op op>
  [[nodiscard]] double reduce(Operands<T> v) const {
    T sum = 0;
#pragma omp parallel for num_threads(threads_) reduction(+ : sum)
    for (size_t i = 0; i < v.n; ++i) sum += element<op, T>(v.x[i], v.y[i]);
    return op == Op::nrm2 ? std::sqrt(sum) : sum;
  }

  /// The textbook's scan is serial.
  static void scan(Operands<T> v) {
    T sum = 0;
    for (size_t i = 0; i < v.n; ++i) v.out[i] = sum += v.x[i];
  }

 private:
  int threads_;
};

template <class T>
using Memory = HostVectors<T, 1>;

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::Memory, vectors::Loops>(job);
}

}  // namespace assay
