// OpenMP's thread team, in a form that also builds with OpenMP off.
#pragma once

#ifdef _OPENMP
#include <omp.h>
#endif

#include "datasets/base/portable.hpp"

namespace assay {

inline size_t thread_index() {
#ifdef _OPENMP
  return static_cast<size_t>(omp_get_thread_num());
#else
  return 0;
#endif
}

/// Starts a team of `wanted` threads, and counts those that really ran.
inline int start_team([[maybe_unused]] int wanted) {
  int ran = 0;
#pragma omp parallel num_threads(wanted) reduction(+ : ran)
  ran += 1;
  return ran;
}

/// Items `begin` to `end` - 1.
struct Range {
  size_t begin = 0;
  size_t end = 0;
};

/// Part `index` of `count` items cut into `parts` nearly equal runs.
constexpr Range share(size_t count, size_t index, size_t parts) {
  return {count * index / parts, count * (index + 1) / parts};
}

/// Calls `body` on each of `threads` threads, with its share of `count` items and its index.
template <class Body>
void for_each_share(int threads, size_t count, Body body) {
  const auto parts = static_cast<size_t>(threads);
#pragma omp parallel for num_threads(threads)
  for (size_t part = 0; part < parts; ++part) body(share(count, part, parts), part);
}

/// Cuts `count` items into `parts` and deals them as threads come free, as some get less of the
/// bus.
template <class Body>
void deal_shares([[maybe_unused]] size_t threads, size_t count, size_t parts, Body body) {
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (size_t part = 0; part < parts; ++part) body(share(count, part, parts));
}

}  // namespace assay
