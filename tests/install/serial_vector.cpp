// A user's kernel that needs a header, a library and the definition SUM from its project.
#include "cpu/vector/host_vectors.hpp"
#include "roots.hpp"

namespace assay::vectors {
namespace {

template <class T>
struct Serial {
  Serial(const Problem& /*problem*/, const Cell& /*cell*/) {}

  template <Op op>
  static void map(Operands<T> v) {
    for (size_t i = 0; i < v.n; ++i) v.out[i] = element<op, T>(v.x[i], v.y[i]);
  }

  template <Op op>
  static double reduce(Operands<T> v) {
    SUM sum = 0;
    for (size_t i = 0; i < v.n; ++i) sum += element<op, T>(v.x[i], v.y[i]);
    return op == Op::nrm2 ? root_of(sum) : sum;
  }

  static void scan(Operands<T> v) {
    SUM sum = 0;
    for (size_t i = 0; i < v.n; ++i) v.out[i] = static_cast<T>(sum += v.x[i]);
  }
};

template <class T>
using OneThread = HostVectors<T, ~size_t{0}>;

}  // namespace
}  // namespace assay::vectors

std::unique_ptr<assay::Cell> assay::make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::OneThread, vectors::Serial>(job);
}
