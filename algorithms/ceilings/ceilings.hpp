// What a backend can do at best. A cell of `ceilings` measures it, with loops of its own.
#pragma once

#include <algorithm>

#include "algorithms/cell.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {

/// Rates are for a second; 0 is one that the backend lacks.
struct Ceilings {
  double read_bytes = 0;
  double copy_bytes = 0;  ///< Those read and those written.
  double f32_operations = 0;
  double f64_operations = 0;
  double bus_bytes = 0;       ///< From pinned memory to the card.
  double launch_seconds = 0;  ///< To start an empty kernel or parallel region, and wait for it.
};

/// The least time of `runs` calls.
template <class Body>
double least_seconds(int runs, Body body) {
  double least = 1e300;
  for (int run = 0; run < runs; ++run) {
    const Stopwatch watch;
    body();
    least = std::min(least, watch.seconds());
  }
  return least;
}

/// A backend's cell adds `compute`, which fills `found`, and `platform`.
class CeilingsCell : public Cell {
 public:
  void upload() override {}
  void download(Bytes answer) override { *reinterpret_cast<Ceilings*>(answer.data()) = found; }

 protected:
  Ceilings found;
};

}  // namespace assay
