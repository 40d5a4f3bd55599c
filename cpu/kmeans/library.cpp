// K-means on Eigen: the nearest centroid has the least |c|^2 / 2 - x.c, and a block of rows gets
// all its x.c from one matrix product.
#define EIGEN_DONT_PARALLELIZE  // Each thread has its own blocks.
#include <Eigen/Core>

#include "algorithms/kmeans/lloyd.hpp"
#include "cpu/kmeans/textbook_backend.hpp"

namespace assay {
namespace {

struct AssignByProduct {
  template <class T>
  void operator()(const kmeans::Input<T>& input, const T* centroids, Range rows,
                  u32* labels) const {
    using Matrix = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;
    constexpr size_t block = 256;
    const auto dims = static_cast<Eigen::Index>(input.dims);
    const Eigen::Map<const Matrix> centres(centroids, dims, static_cast<Eigen::Index>(input.k));
    const Eigen::Vector<T, Eigen::Dynamic> half_norms = centres.colwise().squaredNorm() / 2;
    Matrix products;
    for (size_t first = rows.begin; first < rows.end; first += block) {
      const auto count = static_cast<Eigen::Index>(lesser(block, rows.end - first));
      const Eigen::Map<const Matrix> points(input.points + (first * input.dims), dims, count);
      products.noalias() = centres.transpose() * points;
      for (Eigen::Index i = 0; i < count; ++i) {
        Eigen::Index label = 0;
        (half_norms - products.col(i)).minCoeff(&label);
        labels[first + static_cast<size_t>(i)] = static_cast<u32>(label);
      }
    }
  }
};

template <class T>
using Library = kmeans::TextbookBackend<T, AssignByProduct>;

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<Library>(job); }

}  // namespace assay
