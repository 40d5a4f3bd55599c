// K-means as cells see it: the inputs, the answer and the evidence, over plain bytes.
#pragma once

#include <array>
#include <type_traits>

#include "algorithms/cell.hpp"
#include "datasets/base/dtype.hpp"

namespace assay::kmeans {

inline constexpr u32 no_label = 0xffffffff;
inline constexpr size_t recorded_rounds = 3;

struct Problem {
  size_t n = 0;  ///< This rank's rows; perhaps none.
  size_t dims = 0;
  size_t k = 0;
  Dtype dtype = Dtype::f32;
  u32 rounds = 0;
  bool until_still = false;  ///< Stop before `rounds`, after the first that changes no label.
  std::array<u32, recorded_rounds> recorded{};  ///< The rounds to keep as evidence; 0 for none.
  size_t first = 0;                             ///< The rows of the ranks before it.
};

/// The inputs are the problem, the points and the starting centroids.

template <class T>
struct Input : Problem {
  explicit Input(std::span<const ConstBytes> inputs)
      : Problem(problem_in<Problem>(inputs)),
        points(reinterpret_cast<const T*>(inputs[1].data())),
        start(reinterpret_cast<const double*>(inputs[2].data())) {}

  [[nodiscard]] const T* point(size_t i) const { return points + (i * dims); }

  const T* points;      ///< n x dims
  const double* start;  ///< k x dims
};

struct Summary {
  double inertia;
  u32 rounds;
  u32 converged_at;  ///< The first round that changed no label; 0 for none.
};

/// `T`, const if `Byte` is.
template <class Byte, class T>
using Like = std::conditional_t<std::is_const_v<Byte>, const T, T>;

template <class Byte>
struct Answer {
  Answer(const Problem& problem, std::span<Byte> bytes)
      : summary(reinterpret_cast<Like<Byte, Summary>*>(bytes.data())),
        centroids(reinterpret_cast<Like<Byte, double>*>(summary + 1)),
        labels(reinterpret_cast<Like<Byte, u32>*>(centroids + (problem.k * problem.dims))) {}

  Like<Byte, Summary>* summary;
  Like<Byte, double>* centroids;
  Like<Byte, u32>* labels;
};

inline size_t answer_size(const Problem& problem) {
  return sizeof(Summary) + (problem.k * problem.dims * sizeof(double)) + (problem.n * sizeof(u32));
}

inline size_t round_size(const Problem& problem) {
  return (2 * problem.k * problem.dims * sizeof(double)) + (round_up(problem.n, 2) * sizeof(u32));
}

/// One recorded round: the centroids before it, the labels it gave, and their means.
template <class Byte>
struct Round {
  Round(const Problem& problem, std::span<Byte> evidence, size_t slot)
      : before(reinterpret_cast<Like<Byte, double>*>(&evidence[slot * round_size(problem)])),
        after(before + (problem.k * problem.dims)),
        labels(reinterpret_cast<Like<Byte, u32>*>(after + (problem.k * problem.dims))) {}

  Like<Byte, double>* before;
  Like<Byte, double>* after;
  Like<Byte, u32>* labels;
};

}  // namespace assay::kmeans
