// A k-means cell that is right but for the one fault that $ASSAY_FAULT names.
#include <unistd.h>

#include <cstdlib>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>

#include "algorithms/expansion.hpp"
#include "algorithms/kmeans/distance.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "cpu/kmeans/host_state.hpp"

namespace assay {
namespace {

template <class T>
class Faulty : public kmeans::HostState<T> {
  using Base = kmeans::HostState<T>;
  using Base::input, Base::labels, Base::centroids;

 public:
  Faulty(const kmeans::Input<T>& problem, const Job& /*job*/) : Base(problem, 1) {
    if (const char* fault = std::getenv("ASSAY_FAULT")) fault_ = fault;
    // The one process that finds this file is slow.
    if (const char* token = std::getenv("ASSAY_SLOW_ONCE")) slow_ = unlink(token) == 0;
  }

  void prepare() {
    ++runs_;
    if (slow_) usleep(30'000);
    if (fault_ == "chatter") std::cerr << "run " << runs_ << '\n';
    if (fault_ == "crash") std::abort();
    if (fault_ == "exit") _exit(0);
    if (fault_ == "hang") pause();
    if (fault_ == "throw_on_tenth" && runs_ == 11) throw std::runtime_error("a late failure");
    this->forget_labels();
  }

  void step(u32 round) {
    if (fault_ == "nothing" || (fault_ == "wrong_on_tenth" && runs_ == 11)) return;
    if (fault_ == "stops_early" && round > 2) {
      this->moved_in = round;
      return;
    }
    if (assign() && fault_ != "claims_convergence") this->moved_in = round;
    for (size_t at = 0; at < input.k * input.dims; ++at) update(at / input.dims, at % input.dims);
    if (fault_ == "nan") centroids[0] = NAN;
    if (fault_ == "one_ulp") centroids[0] = std::nextafter(centroids[0], HUGE_VAL);
  }

  double finish() {
    if (fault_ == "nothing") return 0;
    assign();
    if (fault_ == "one_label") labels[7] = (labels[7] + 1) % static_cast<u32>(input.k);
    Expansion inertia;
    for (size_t i = 0; i < input.n; ++i) {
      inertia.add(kmeans::distance(input.point(i), this->centroid(labels[i]), input.dims));
    }
    return inertia.divided_by(1) * (fault_ == "inertia" ? 1 + 1e-9 : 1);
  }

  void fetch_labels(u32* out) const {
    std::copy_n(labels.data(), input.n - (fault_ == "last_label_unwritten" ? 1 : 0), out);
  }

 private:
  bool assign() {
    bool moved = false;
    for (size_t i = 0; i < input.n; ++i) {
      const u32 label =
          kmeans::nearest(input.point(i), centroids.data(), input.k, input.dims).label;
      moved = std::exchange(labels[i], label) != label || moved;
    }
    return moved;
  }

  void update(size_t c, size_t j) {
    Expansion sum;
    double count = 0;
    for (size_t i = 0; i < input.n - (fault_ == "last_row_unsummed" ? 1 : 0); ++i) {
      if (labels[i] != c) continue;
      sum.add(input.point(i)[j]);
      count += 1;
    }
    if (count > 0) this->centroid(c)[j] = sum.divided_by(count);
  }

  std::string fault_;
  int runs_ = 0;
  bool slow_ = false;
};

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return kmeans::make_lloyd<Faulty>(job); }

}  // namespace assay
