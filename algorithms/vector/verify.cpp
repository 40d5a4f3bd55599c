#include "algorithms/vector/verify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "algorithms/team.hpp"
#include "algorithms/vector/problem.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/shares.hpp"

namespace assay::vectors {
namespace {

using Wide = long double;

/// A true value, and the sum of the magnitudes of its terms, to which its error is relative.
struct Truth {
  Wide value = 0;
  Wide magnitude = 0;

  friend Truth operator+(Truth a, Truth b) {
    return {a.value + b.value, a.magnitude + b.magnitude};
  }
};

template <class T>
class Checker {
 public:
  Checker(const Input<T>& input, const T* answer)
      : input_(input), answer_(answer), parts_(ceil_div(input.n, part_size)) {}

  [[nodiscard]] Verdict check() const {
    if (operation_of(input_.op).writes == 0) return check_reduction();
    const bool scan = input_.op == Op::scan;
    const std::vector<Truth> before = scan ? running_sums() : std::vector<Truth>(parts_);
    std::vector<Finding> worst(parts_);
    for_each_part([&](size_t part, Range range) {
      Truth running;
      Finding found;
      for (size_t i = range.begin; i < range.end; ++i) {
        running = scan ? running + term(i) : term(i);
        const Truth truth = before[part] + running;
        if (answer_[i] == static_cast<T>(truth.value)) continue;
        found = std::max(found, judge(i, truth, scan ? input_.first + i + 1 : 0));
      }
      worst[part] = found;
    });
    return verdict_on(worst.empty() ? Finding{} : std::ranges::max(worst));
  }

 private:
  static constexpr size_t part_size = 16384;
  static constexpr double unit = std::numeric_limits<T>::epsilon() / 2;

  struct Finding {
    Status status = Status::exact;
    double error = 0;
    size_t index = 0;

    auto operator<=>(const Finding&) const = default;
  };

  template <class Body>
  void for_each_part(Body body) const {
    const auto task = [&](size_t part) {
      body(part, Range{part * part_size, lesser(input_.n, (part + 1) * part_size)});
    };
    in_parallel(parts_, task, parts_ > 64);
  }

  /// By the definitions, apart from the cells' `element`.
  [[nodiscard]] Truth term(size_t i) const {
    const auto of = [](Wide value) { return Truth{value, std::abs(value)}; };
    const Wide x = input_.x[i];
    switch (input_.op) {
      case Op::scale:
        return of(scalar * x);
      case Op::add:
        return of(x) + of(input_.y[i]);
      case Op::triad:
        return of(x) + of(Wide{scalar} * input_.y[i]);
      case Op::axpy:
        return of(scalar * x) + of(input_.y[i]);
      case Op::dot:
        return of(x * input_.y[i]);
      case Op::nrm2:
        return of(x * x);
      default:
        return of(x);
    }
  }

  /// The sum before each part, and then the whole, of all ranks.
  [[nodiscard]] std::vector<Truth> running_sums() const {
    std::vector<Truth> sums(parts_ + 1);
    for_each_part([&](size_t part, Range range) {
      Truth sum;
      for (size_t i = range.begin; i < range.end; ++i) sum = sum + term(i);
      sums[part + 1] = sum;
    });
    for (size_t part = 0; part < parts_; ++part) sums[part + 1] = sums[part] + sums[part + 1];
    const std::vector<Truth> totals = job_ranks().each(sums.back());
    const auto own = totals.begin() + static_cast<std::ptrdiff_t>(job_ranks().index);
    const Truth earlier = std::accumulate(totals.begin(), own, Truth{});
    for (Truth& sum : sums) sum = earlier + sum;
    sums.back() = std::accumulate(totals.begin(), totals.end(), Truth{});
    return sums;
  }

  [[nodiscard]] Verdict check_reduction() const {
    Truth truth = running_sums().back();
    const Wide squares = truth.value;
    if (input_.op == Op::nrm2) truth = {std::sqrt(squares), std::sqrt(squares)};
    Finding found =
        answer_[0] == static_cast<T>(truth.value) ? Finding{} : judge(0, truth, input_.whole);
    const bool out_of_range = squares > std::numeric_limits<T>::max() ||
                              squares * unit < input_.whole * Wide{std::numeric_limits<T>::min()};
    if (input_.op == Op::nrm2 && found.status >= Status::inaccurate && out_of_range &&
        answer_[0] >= 0) {
      return {Status::inaccurate, "its squares overflow or vanish",
              found.error > 0 ? found.error : 1, method};
    }
    return verdict_on(found);
  }

  /// Of an element that is not the truth rounded, and is a sum of `terms`; 0 if it is no sum.
  [[nodiscard]] Finding judge(size_t index, Truth truth, size_t terms) const {
    const auto error =
        static_cast<double>(std::abs(answer_[index] - truth.value) / truth.magnitude);
    const auto count = static_cast<double>(terms);
    // What one running sum can lose. Even one that stalls keeps something.
    const double running = std::min((count + 3) * unit, 0.999);
    const double blocked = (256 * unit) + (count / 16384 * 0x1p-53);
    if (!(error <= running) || input_.op == Op::copy) {
      return {Status::failed, std::isfinite(error) ? error : 0, index};
    }
    return {error <= blocked ? Status::approximate : Status::inaccurate, error, index};
  }

  [[nodiscard]] Verdict verdict_on(const Finding& found) const {
    if (found.status == Status::exact) return {Status::exact, "", 0, method};
    constexpr std::array reasons{"", "it differs by rounding",
                                 "rounding has built up in a long sum", "it is wrong"};
    std::string reason = reasons.at(static_cast<size_t>(found.status));
    if (found.status == Status::failed) {
      reason += fmt::format(": element {} is {}", input_.first + found.index, answer_[found.index]);
    }
    return {found.status, reason, found.error, method};
  }

  static constexpr const char* method = "every element, against extended precision";

  Input<T> input_;
  const T* answer_;
  size_t parts_;
};

}  // namespace

Verdict verify(std::span<const ConstBytes> inputs, ConstBytes answer) {
  return with_type(problem_in<Problem>(inputs).dtype, [&]<class T>(T) {
    return Checker<T>(Input<T>(inputs), reinterpret_cast<const T*>(answer.data())).check();
  });
}

}  // namespace assay::vectors
