// Vector operations on the CUDA libraries: cuBLAS where it has one, and else CUB.
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>

#include "gpu/cublas.cuh"
#include "gpu/pinned.cuh"
#include "gpu/vector/card_vectors.cuh"

namespace assay {
namespace vectors {
namespace {

template <Op op, class T>
struct Element {
  __device__ T operator()(T x, T y = 0) const { return element<op, T>(x, y); }
};

template <class T>
class Libraries {
 public:
  Libraries(const Problem& problem, const Cell& /*cell*/) {
    const Operands<T> sized{nullptr, nullptr, nullptr, problem.n};
    size_t summing = 0;
    size_t scanning = 0;
    gpu::check(cub::DeviceReduce::Sum(nullptr, summing, sized.x, sized.out, sized.n));
    gpu::check(cub::DeviceScan::InclusiveSum(nullptr, scanning, sized.x, sized.out, sized.n));
    scratch_ = gpu::Buffer<char>(greater(summing, scanning));
  }

  template <Op op>
  void map(Operands<T> v) const {
    const T factor = scalar;
    if constexpr (op == Op::copy) {
      gpu::check(cudaMemcpyAsync(v.out, v.x, v.n * sizeof(T), cudaMemcpyDeviceToDevice));
    } else if constexpr (op == Op::axpy) {
      gpu::check(pick(cublasSaxpy_64, cublasDaxpy_64)(cublas_.get(), length(v), &factor, v.x, 1,
                                                      v.out, 1));
    } else if constexpr (reads_y<op>) {
      gpu::check(cub::DeviceTransform::Transform(cuda::std::tuple(v.x, v.y), v.out, length(v),
                                                 Element<op, T>()));
    } else {
      gpu::check(cub::DeviceTransform::Transform(v.x, v.out, length(v), Element<op, T>()));
    }
  }

  template <Op op>
  [[nodiscard]] double reduce(Operands<T> v) const {
    T value = 0;
    if constexpr (op == Op::dot) {
      gpu::check(
          pick(cublasSdot_64, cublasDdot_64)(cublas_.get(), length(v), v.x, 1, v.y, 1, &value));
    } else if constexpr (op == Op::nrm2) {
      gpu::check(pick(cublasSnrm2_64, cublasDnrm2_64)(cublas_.get(), length(v), v.x, 1, &value));
    } else {
      size_t bytes = scratch_.bytes();
      gpu::check(cub::DeviceReduce::Sum(scratch_.data(), bytes, v.x, sum_.get(), v.n));
      gpu::wait();
      value = *sum_;
    }
    return value;
  }

  void scan(Operands<T> v) const {
    size_t bytes = scratch_.bytes();
    gpu::check(cub::DeviceScan::InclusiveSum(scratch_.data(), bytes, v.x, v.out, v.n));
  }

 private:
  static i64 length(Operands<T> v) { return static_cast<i64>(v.n); }

  template <class Single, class Double>
  static auto pick(Single for_float, Double for_double) {
    return std::get<sizeof(T) / 8>(std::pair(for_float, for_double));
  }

  gpu::Cublas cublas_ = gpu::make_cublas();
  gpu::Pinned<T> sum_ = gpu::make_pinned<T>(1);
  gpu::Buffer<char> scratch_;
};

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::CardVectors, vectors::Libraries>(job);
}

}  // namespace assay
