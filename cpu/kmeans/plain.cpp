// K-means, plain: each point measures its distance to each centroid.
#include "algorithms/kmeans/lloyd.hpp"
#include "cpu/kmeans/textbook_backend.hpp"

namespace assay {
namespace {

struct AssignByLoops {
  template <class T>
  void operator()(const kmeans::Input<T>& input, const T* centroids, Range rows,
                  u32* labels) const {
    for (size_t i = rows.begin; i < rows.end; ++i) {
      labels[i] =
          kmeans::textbook_label(input.points + (i * input.dims), centroids, input.k, input.dims);
    }
  }
};

template <class T>
using Plain = kmeans::TextbookBackend<T, AssignByLoops>;

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<Plain>(job); }

}  // namespace assay
