// The same on the card. It launches only through Thrust, so it can also run emulated.
#include "algorithms/kmeans/lloyd.hpp"
#include "gpu/kmeans/textbook_backend.cuh"
#include "nearest.hpp"

namespace {

using namespace assay;

template <class T>
struct Label {
  kmeans::Problem problem;
  const T* points = nullptr;
  const T* centroids = nullptr;
  u32* labels = nullptr;

  ASSAY_SHARED void operator()(size_t i) const {
    labels[i] = nearest(points + (i * problem.dims), centroids, problem.k, problem.dims);
  }
};

struct Assign {
  kmeans::Problem problem;

  explicit Assign(const kmeans::Problem& given) : problem(given) {}

  /// The pointers are to the card's memory.
  template <class T>
  void operator()(const T* points, const T* centroids, u32* labels) const {
    gpu::for_each_index(problem.n, Label<T>{problem, points, centroids, labels});
  }
};

template <class T>
using EarlyExit = kmeans::TextbookBackend<T, Assign>;

}  // namespace

std::unique_ptr<assay::Cell> assay::make_cell(const Job& job) {
  return kmeans::make_lloyd<EarlyExit>(job);
}
