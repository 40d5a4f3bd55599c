// Our own assignment step, inside Assay's textbook round and control loop.
#include "algorithms/kmeans/lloyd.hpp"
#include "cpu/kmeans/textbook_backend.hpp"
#include "nearest.hpp"

namespace {

using namespace assay;

/// Each thread calls this with its share of the rows.
struct Assign {
  template <class T>
  void operator()(const kmeans::Input<T>& input, const T* centroids, Range rows,
                  u32* labels) const {
    for (size_t i = rows.begin; i < rows.end; ++i) {
      labels[i] = nearest(input.point(i), centroids, input.k, input.dims);
    }
  }
};

template <class T>
using EarlyExit = kmeans::TextbookBackend<T, Assign>;

}  // namespace

std::unique_ptr<assay::Cell> assay::make_cell(const Job& job) {
  return kmeans::make_lloyd<EarlyExit>(job);
}
