// Vector operations, plain: a thread for each element, and Thrust's sum and scan.
#include <thrust/scan.h>
#include <thrust/transform_reduce.h>

#include "gpu/thrust_system.cuh"
#ifdef __CUDACC__
#include "gpu/vector/card_vectors.cuh"
#else
#include "gpu/vector/emulated_vectors.cuh"
#endif

namespace assay {
namespace vectors {
namespace {

template <Op op, class T>
struct Term {
  Operands<T> v;

  ASSAY_SHARED T operator()(size_t i) const { return element<op, T>(v.x[i], v.y[i]); }
};

template <Op op, class T>
struct Write : Term<op, T> {
  ASSAY_SHARED void operator()(size_t i) const { this->v.out[i] = Term<op, T>::operator()(i); }
};

template <class T>
struct EachElement {
  EachElement(const Problem& /*problem*/, const Cell& /*cell*/) {}

  template <Op op>
  static void map(Operands<T> v) {
    gpu::for_each_index(v.n, Write<op, T>{{v}});
  }

  template <Op op>
  static double reduce(Operands<T> v) {
    using Index = thrust::counting_iterator<size_t>;
    const T sum = thrust::transform_reduce(thrust::device, Index(0), Index(v.n), Term<op, T>{v},
                                           T{0}, cuda::std::plus<T>());
    return op == Op::nrm2 ? std::sqrt(sum) : sum;
  }

  static void scan(Operands<T> v) { thrust::inclusive_scan(thrust::device, v.x, v.x + v.n, v.out); }
};

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::CardVectors, vectors::EachElement>(job);
}

}  // namespace assay
