// K-means, plain: a thread for each point measures its distance to each centroid.
#include "algorithms/kmeans/lloyd.hpp"
#include "gpu/kmeans/textbook_backend.cuh"

namespace assay {
namespace {

template <class T>
struct LabelPoint {
  const T* points;
  const T* centroids;
  u32* labels;
  size_t k;
  size_t dims;

  ASSAY_SHARED void operator()(size_t i) const {
    labels[i] = kmeans::textbook_label(points + (i * dims), centroids, k, dims);
  }
};

struct AssignByLoops : kmeans::Problem {
  explicit AssignByLoops(const Problem& problem) : Problem(problem) {}

  template <class T>
  void operator()(const T* points, const T* centroids, u32* labels) const {
    kmeans::for_each_index(n, LabelPoint<T>{points, centroids, labels, k, dims});
  }
};

template <class T>
using Plain = kmeans::TextbookBackend<T, AssignByLoops>;

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<Plain>(job); }

}  // namespace assay
