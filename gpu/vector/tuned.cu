// Vector operations, tuned: 16 bytes to a load, and no more launches or waits than one.
#include "gpu/vector/card_vectors.cuh"
#include "gpu/vector/reduce.cuh"
#include "gpu/vector/scan.cuh"

namespace assay {
namespace vectors {
namespace {

constexpr unsigned map_threads = 256;

template <Op op, class T>
__global__ void __launch_bounds__(map_threads) map_packs(Operands<T> v) {
  const size_t i = (size_t{blockIdx.x} * map_threads) + threadIdx.x;
  Pack<T>::template elements<op>(v, i).store(v.out, i, Pack<T>::count(v.n));
}

template <class T>
class Kernels : public Scanner<T> {
 public:
  using Scanner<T>::Scanner;

  template <Op op>
  static void map(Operands<T> v) {
    [[maybe_unused]] const unsigned blocks = gpu::blocks_for(Pack<T>::count(v.n), map_threads);
    if constexpr (op == Op::copy) {
      gpu::check(cudaMemcpyAsync(v.out, v.x, v.n * sizeof(T), cudaMemcpyDeviceToDevice));
    } else if (blocks > 0) {
      map_packs<op><<<blocks, map_threads>>>(v);
    }
  }

  template <Op op>
  [[nodiscard]] double reduce(Operands<T> v) const {
    return reduce_safely<op, T>(v.n, [&](T factor) { return reducer_.sum<op>(v, factor); });
  }

 private:
  Reducer reducer_;
};

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::CardVectors, vectors::Kernels>(job);
}

}  // namespace assay
