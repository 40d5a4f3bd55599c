// K-means on cuBLAS and Thrust: the nearest centroid has the least |c|^2 / 2 - x.c, and a block of
// rows gets all its x.c from one matrix product, in the data's full precision.
#include "algorithms/kmeans/lloyd.hpp"
#include "gpu/cublas.cuh"
#include "gpu/kmeans/textbook_backend.cuh"

namespace assay {
namespace {

using gpu::check, gpu::raw;

template <class T>
struct HalfNorm {
  const T* centroids;
  T* half_norms;
  size_t dims;

  __device__ void operator()(size_t c) const {
    T sum = 0;
    for (size_t at = c * dims; at < (c + 1) * dims; ++at) sum += centroids[at] * centroids[at];
    half_norms[c] = sum / 2;
  }
};

template <class T>
struct LeastScore {
  const T* products;  ///< Centroid by centroid, so that neighbouring threads read neighbours.
  const T* half_norms;
  u32* labels;
  size_t rows;
  size_t k;

  __device__ void operator()(size_t i) const {
    u32 label = 0;
    T least = half_norms[0] - products[i];
    for (size_t c = 1; c < k; ++c) {
      const T score = half_norms[c] - products[(c * rows) + i];
      if (score < least) {
        least = score;
        label = static_cast<u32>(c);
      }
    }
    labels[i] = label;
  }
};

template <class T>
class AssignByProduct {
 public:
  explicit AssignByProduct(const kmeans::Problem& problem)
      : problem_(problem),
        block_(std::clamp<size_t>(most_products / problem.k, 1, problem.n)),
        products_(block_ * problem.k),
        half_norms_(problem.k) {}

  void operator()(const T* points, const T* centroids, u32* labels) {
    const auto [n, dims, k] = std::tie(problem_.n, problem_.dims, problem_.k);
    kmeans::for_each_index(k, HalfNorm<T>{centroids, raw(half_norms_), dims});
    for (size_t first = 0; first < n; first += block_) {
      const size_t rows = lesser(block_, n - first);
      multiply(points + (first * dims), static_cast<int>(rows), centroids);
      kmeans::for_each_index(
          rows, LeastScore<T>{raw(products_), raw(half_norms_), labels + first, rows, k});
    }
  }

 private:
  static constexpr size_t most_products = size_t{1} << 28;

  void multiply(const T* points, int rows, const T* centroids) {
    constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
    constexpr cublasComputeType_t precision =
        sizeof(T) == 4 ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F;
    const T one = 1;
    const T zero = 0;
    const auto dims = static_cast<int>(problem_.dims);
    check(cublasGemmEx(handle_.get(), CUBLAS_OP_T, CUBLAS_OP_N, rows, static_cast<int>(problem_.k),
                       dims, &one, points, type, dims, centroids, type, dims, &zero, raw(products_),
                       type, rows, precision, CUBLAS_GEMM_DEFAULT));
  }

  kmeans::Problem problem_;
  size_t block_;
  thrust::device_vector<T> products_;
  thrust::device_vector<T> half_norms_;
  gpu::Cublas handle_ = gpu::make_cublas();
};

template <class T>
using Library = kmeans::TextbookBackend<T, AssignByProduct<T>>;

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<Library>(job); }

}  // namespace assay
