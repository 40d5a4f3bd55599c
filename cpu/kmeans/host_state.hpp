#pragma once

#include <algorithm>

#include "algorithms/kmeans/problem.hpp"
#include "algorithms/team.hpp"
#include "cpu/buffer.hpp"
#include "cpu/stream.hpp"

namespace assay::kmeans {

/// What every CPU backend holds. The points are used where they lie, so upload moves only the
/// start.
template <class T>
class HostState {
 public:
  HostState(const Input<T>& problem, int wanted_threads)
      : input(problem),
        threads(start_team(wanted_threads)),
        centroids(input.k * input.dims, threads),
        labels(input.n, threads) {}

  void upload() { std::copy_n(input.start, input.k * input.dims, centroids.data()); }
  [[nodiscard]] u32 last_move() const { return moved_in; }
  void fetch_centroids(double* out) const {
    std::copy_n(centroids.data(), input.k * input.dims, out);
  }
  void fetch_labels(u32* out) const {
    for_each_share(threads, input.n, [&](Range rows, size_t) {
      std::copy(&labels[rows.begin], &labels[rows.end], out + rows.begin);
    });
  }
  [[nodiscard]] Platform platform() const { return {threads, {}, cpu::cache_bytes()}; }

 protected:
  [[nodiscard]] double* centroid(size_t c) const { return &centroids[c * input.dims]; }

  void forget_labels() {
    for_each_share(threads, input.n, [&](Range rows, size_t) {
      std::fill(&labels[rows.begin], &labels[rows.end], no_label);
    });
    moved_in = 0;
  }

  Input<T> input;
  int threads;
  cpu::Buffer<double> centroids;
  cpu::Buffer<u32> labels;
  u32 moved_in = 0;
};

}  // namespace assay::kmeans
