#include "algorithms/kmeans/verify.hpp"

#include <fmt/ranges.h>
#include <omp.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "algorithms/kmeans/reference.hpp"
#include "datasets/base/random.hpp"
#include "datasets/points/points.hpp"

namespace assay::kmeans {
namespace {

/// The coordinates that each thread may compare in one check of labels.
constexpr size_t label_budget = 1'000'000'000;
constexpr size_t least_sample = 1000;

template <class T>
class Verifier {
 public:
  Verifier(const Input<T>& input, u64 seed, const Ranks& ranks)
      : input_(input), reference_{input, &ranks}, seed_(seed) {
    const size_t budget = label_budget * static_cast<size_t>(omp_get_max_threads());
    sample_ = std::max(budget / (input.k * (input.dims + distance_lanes)), least_sample);
  }

  Verdict run(ConstBytes answer_bytes, ConstBytes evidence) {
    const Answer answer(input_, answer_bytes);
    const Summary& summary = *answer.summary;
    std::vector<u32> rounds;
    if (check_count(summary) && check_labels("the answer", answer.centroids, answer.labels)) {
      check_inertia(answer);
      if (summary.converged_at != 0) {
        check_means("the converged answer", answer.labels, answer.centroids, answer.centroids);
      }
      if (summary.rounds == 0) check_equal(answer.centroids, input_.start, "the start was changed");
      for (size_t slot = 0; slot < recorded_rounds; ++slot) {
        const u32 round = input_.recorded.at(slot);
        if (round == 0 || round > summary.rounds) continue;
        rounds.push_back(round);
        check_round(round, Round(input_, evidence, slot), answer);
      }
    }
    verdict_.method = fmt::format("{} labels and all means, at the end{}{}",
                                  sample_ >= input_.n ? "all" : fmt::format("{} sampled", sample_),
                                  rounds.empty() ? "" : " and in rounds ", fmt::join(rounds, ", "));
    return verdict_;
  }

 private:
  using Final = Answer<const std::byte>;

  bool check_count(const Summary& summary) {
    const bool stopped_still = input_.until_still && summary.rounds < input_.rounds &&
                               summary.rounds > 0 && summary.converged_at == summary.rounds;
    if (stopped_still ||
        (summary.rounds == input_.rounds && summary.converged_at <= input_.rounds)) {
      return true;
    }
    verdict_.note(Status::failed,
                  fmt::format("it reports {} rounds of {}", summary.rounds, input_.rounds));
    return false;
  }

  void check_round(u32 round, const Round<const std::byte>& record, const Final& answer) {
    const std::string name = fmt::format("round {}", round);
    if (round == 1) check_equal(record.before, input_.start, "it did not begin at the start");
    if (round == answer.summary->rounds) {
      check_equal(record.after, answer.centroids, "the centroids are not the last round's");
    }
    if (check_labels(name, record.before, record.labels)) {
      check_means(name, record.labels, record.before, record.after);
    }
  }

  void check_equal(const double* a, const double* b, const char* otherwise) {
    if (!std::equal(a, a + (input_.k * input_.dims), b)) verdict_.note(Status::failed, otherwise);
  }

  /// False if the values are not even fit to check further.
  bool check_labels(const std::string& name, const double* centroids, const u32* labels) {
    const auto usable = [](double value) { return std::abs(value) <= 2 * max_magnitude; };
    const Ranks& ranks = *reference_.ranks;
    if (ranks.any(!std::all_of(centroids, centroids + (input_.k * input_.dims), usable))) {
      verdict_.note(Status::failed, name + " has a centroid that is not a usable number");
      return false;
    }
    if (ranks.any(input_.n > 0 && *std::max_element(labels, labels + input_.n) >= input_.k)) {
      verdict_.note(Status::failed, name + " has a label that is not below k");
      return false;
    }
    const std::vector<u32> rows = rows_to_check();
    const std::vector<Nearest> right = reference_.assign(centroids, rows);
    for (size_t i = 0; i < rows.size(); ++i) {
      const u32 label = labels[rows[i]];
      if (label != right[i].label) judge_label(name, rows[i], label, right[i], centroids);
    }
    return true;
  }

  /// Every row, or a fresh sample with the first and last rows, where kernels most often slip.
  std::vector<u32> rows_to_check() {
    std::vector<u32> rows(std::min(sample_, input_.n));
    std::iota(rows.begin(), rows.end(), 0U);
    if (rows.size() == input_.n) return rows;
    const Random random(seed_, ++samples_drawn_);
    for (size_t i = 1; i < rows.size(); ++i) {
      const auto [begin, end] = std::pair(input_.n * i / sample_, input_.n * (i + 1) / sample_);
      rows[i] = static_cast<u32>(begin + random.below(i, end - begin));
    }
    rows.back() = static_cast<u32>(input_.n - 1);
    return rows;
  }

  void judge_label(const std::string& name, size_t row, u32 label, const Nearest& right,
                   const double* centroids) {
    using Limits = std::numeric_limits<T>;
    const T* x = input_.points + (row * input_.dims);
    const double given = distance(x, centroids + (label * input_.dims), input_.dims);
    const double excess = given - right.distance;
    const double unit = static_cast<double>(input_.dims + 4) * Limits::epsilon();
    // Differences in T err in proportion to the distance, and so does rounding a centroid to T.
    const double size = norm(x) + std::sqrt(given);
    const double sound = (unit * given) + (4 * Limits::epsilon() * size * std::sqrt(given));
    // |x|^2 - 2 x.c + |c|^2 errs in proportion to the norms, and squares can leave T's range.
    const double explained = (4 * unit * size * size) + (unit * Limits::min() / Limits::epsilon());
    Status status = Status::failed;
    if (excess <= explained || 4 * size * size > Limits::max()) status = Status::inaccurate;
    if (excess <= sound) status = Status::approximate;
    const double error = given > 0 ? excess / given : 0;
    if (status < verdict_.status || (status == verdict_.status && error <= verdict_.error)) return;
    verdict_.note(status,
                  fmt::format("{} gives row {} label {}, and the nearest centroid is {}", name,
                              input_.first + row + 1, label, right.label),
                  error);
  }

  [[nodiscard]] double norm(const T* x) const {
    return std::sqrt(std::inner_product(x, x + input_.dims, x, 0.0, std::plus(),
                                        [](double a, double b) { return a * b; }));
  }

  void check_means(const std::string& name, const u32* labels, const double* before,
                   const double* after) {
    const std::vector<double> right = reference_.means(labels, before);
    for (size_t at = 0; at < right.size(); ++at) {
      if (after[at] == right[at]) continue;
      // A running float64 sum of n terms.
      const double size = column_size(at % input_.dims);
      const double error = std::abs(after[at] - right[at]) / size;
      const bool sound = error <= summing_error();
      if (sound && verdict_.status != Status::exact) continue;
      verdict_.note(sound ? Status::approximate : Status::failed,
                    fmt::format("{} gives centroid {} the coordinate {}, and the mean is {}", name,
                                at / input_.dims, after[at], right[at]),
                    std::isfinite(error) ? error : 1);
      if (!sound) return;
    }
  }

  double column_size(size_t column) {
    if (column_sizes_.empty()) {
      column_sizes_.resize(input_.dims, std::numeric_limits<double>::min());
      for (size_t i = 0; i < input_.n; ++i) {
        for (size_t j = 0; j < input_.dims; ++j) {
          column_sizes_[j] =
              greater<double>(column_sizes_[j], std::abs(input_.points[(i * input_.dims) + j]));
        }
      }
    }
    return column_sizes_[column];
  }

  [[nodiscard]] double summing_error() const {
    return static_cast<double>(input_.n + input_.dims + 8) * 0x1p-53;
  }

  void check_inertia(const Final& answer) {
    const double right = reference_.inertia(answer.labels, answer.centroids);
    const double gap = std::abs(answer.summary->inertia - right);
    if (gap <= right * 0x1p-51) return;  // The order-free sum's own bound.
    verdict_.note(
        gap <= right * summing_error() ? Status::approximate : Status::failed,
        fmt::format("the inertia is {}, and should be {}", answer.summary->inertia, right),
        std::isfinite(gap / right) ? gap / right : 1);
  }

  Input<T> input_;
  Reference<T> reference_;
  u64 seed_;
  size_t sample_;
  u64 samples_drawn_ = 0;
  std::vector<double> column_sizes_;
  Verdict verdict_;
};

}  // namespace

Verdict verify(std::span<const ConstBytes> inputs, ConstBytes answer, ConstBytes evidence, u64 seed,
               const Ranks& ranks) {
  return with_type(problem_in<Problem>(inputs).dtype, [&]<class T>(T) {
    return Verifier<T>(Input<T>(inputs), seed, ranks).run(answer, evidence);
  });
}

}  // namespace assay::kmeans
