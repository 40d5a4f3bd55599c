// Vector operations for the harness: from options to an operation and its vectors.
#include "algorithms/vector/workload.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/vector/problem.hpp"
#include "algorithms/vector/verify.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/random.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/stopwatch.hpp"
#include "datasets/text/fields.hpp"

namespace assay::vectors {
namespace {

constexpr u64 default_n = 32'000'000;

Names op_names(const Settings& /*settings*/) {
  Names names;
  for (const Operation& operation : operations) names.emplace_back(operation.name);
  names.emplace_back("all");
  return names;
}

constexpr std::array options{
    Option{"op", "NAME",
           "copy, scale, add, triad (the default), axpy, dot, sum, nrm2, scan, a list, or all",
           op_names},
    Option{"n", "N", "elements (32M)"},
    Option{"dtype", dtype_value, "the precision (f32)"},
    Option{"data", "uniform|signed|ones",
           "uniform (the default: 0 to 1), signed (-1 to 1) or ones"},
    Option{"magnitude", "X", "multiply the data by this (1)"},
    Option{"cache", "warm|cold", "cold empties it before each run (warm)"},
};

std::vector<Settings> variants(const Settings& settings) {
  Names names = settings.choices("op", op_names(settings));
  if (names.empty()) names = {"triad"};
  std::vector<Settings> each;
  for (const Operation& operation : operations) {
    if (std::ranges::contains(names, "all") || std::ranges::contains(names, operation.name)) {
      each.push_back(settings.with("op", operation.name));
    }
  }
  return each;
}

class VectorWorkload final : public Workload {
 public:
  /// `settings` is one of the `variants`.
  explicit VectorWorkload(const Settings& settings)
      : data_(settings.choice("data", options).value_or("uniform")), seed_(settings.seed()) {
    settings.forbid({"input"}, "is not for vector, whose speed does not depend on the values");
    const auto* named = std::ranges::find(operations, settings.text("op"), &Operation::name);
    const u64 whole = settings.rows_to_generate(default_n, 0);
    const Share share = job_ranks().share_of(whole);
    problem_ = {share.count,
                static_cast<Op>(named - operations.begin()),
                settings.dtype().value_or(Dtype::f32),
                settings.choice("cache", options) == "cold",
                share.first,
                whole};
    // The harness and the cell each hold the vectors, and repeats need a second answer.
    const Operation& operation = operation_of(problem_.op);
    require_memory(static_cast<double>(problem_.n) *
                       static_cast<double>(size_of(problem_.dtype) *
                                           ((2 * operation.reads) + (3 * operation.writes))),
                   fmt::format("{} on {} elements", operation.name, problem_.n));
    const Stopwatch watch;
    with_type(problem_.dtype, [&]<class T>(T) {
      read_magnitude<T>(settings);
      x_ = generate<T>(problem_.n, 0);
      y_ = generate<T>(problem_.y_size(), 1);
    });
    data_hash_ = hash_of({x_.bytes(), y_.bytes()}, job_ranks());
    load_seconds_ = watch.seconds();
    shared_problem_ = SharedMemory::copy_of(std::as_bytes(std::span(&problem_, 1)));
  }

  [[nodiscard]] Json describe() const override {
    return {{"op", operation_of(problem_.op).name},
            {"source", data_},
            {"n", problem_.whole},
            {"dtype", name_of(problem_.dtype)},
            {"magnitude", magnitude_},
            {"cache", problem_.cold ? "cold" : "warm"},
            {"data_hash", data_hash_}};
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    return {fmt::format("{} on {} {} {}, {} in all, {} cache", operation_of(problem_.op).name,
                        problem_.whole, data_, name_of(problem_.dtype),
                        format_bytes(static_cast<double>(
                            Problem{problem_.whole, problem_.op, problem_.dtype}.held_bytes())),
                        problem_.cold ? "cold" : "warm")};
  }

  [[nodiscard]] Json shared_seconds() const override { return {{"load", load_seconds_}}; }
  [[nodiscard]] std::vector<const SharedMemory*> inputs() const override {
    return {&shared_problem_, &x_, &y_};
  }
  [[nodiscard]] size_t answer_size() const override {
    return problem_.answer_count() * size_of(problem_.dtype);
  }
  [[nodiscard]] size_t evidence_size() const override { return 0; }

  [[nodiscard]] std::optional<Effort> effort(const std::string& /*impl*/) const override {
    const Operation& operation = operation_of(problem_.op);
    return Effort{static_cast<double>(problem_.moved_bytes()),
                  static_cast<double>(operation.arithmetic * problem_.n),
                  problem_.held_bytes(),
                  problem_.dtype,
                  operation.writes > 0,
                  problem_.cold};
  }

  [[nodiscard]] Verdict verify(ConstBytes answer, ConstBytes /*evidence*/) const override {
    return vectors::verify(
        std::array<ConstBytes, 3>{shared_problem_.bytes(), x_.bytes(), y_.bytes()}, answer);
  }

 private:
  /// Every term, and every sum of terms, must be a normal number; a norm's squares need not be.
  template <class T>
  void read_magnitude(const Settings& settings) {
    using Limits = std::numeric_limits<T>;
    const std::string text = settings.text("magnitude").value_or("1");
    magnitude_ = parse_number(text, '.').value_or(0);
    const double term = problem_.op == Op::dot ? magnitude_ * magnitude_ : magnitude_;
    const auto count = static_cast<double>(problem_.whole);
    const double most = term * (4 + (problem_.op == Op::nrm2 ? std::sqrt(count) : count));
    if (magnitude_ > 0 && term * Limits::epsilon() >= Limits::min() && most <= Limits::max())
      return;
    fail(Exit::usage,
         "--magnitude is {}; it must be above 0, and leave the terms and sums of {} well within "
         "the range of {}",
         printable(text), operation_of(problem_.op).name, name_of(problem_.dtype));
  }

  template <class T>
  [[nodiscard]] SharedMemory generate(size_t n, u64 stream) const {
    SharedMemory memory(n * sizeof(T), "a vector");
    const std::span<T> values = memory.as<T>();
    const Random random(seed_, stream);
    const double low = (data_ == "ones" ? magnitude_ : 0) - (data_ == "signed" ? magnitude_ : 0);
    const double width = magnitude_ - low;
#pragma omp parallel for if (n > 1'000'000)
    for (size_t i = 0; i < n; ++i)
      values[i] = static_cast<T>(low + (width * random.unit(problem_.first + i)));
    return memory;
  }

  std::string data_;
  u64 seed_;
  double magnitude_ = 1;
  Problem problem_;
  SharedMemory shared_problem_;
  SharedMemory x_;
  SharedMemory y_;
  std::string data_hash_;
  double load_seconds_ = 0;
};

std::unique_ptr<Workload> load(const Settings& settings, Progress& /*progress*/) {
  return std::make_unique<VectorWorkload>(settings);
}

/// A scan's `value` is its last element. One that is not finite becomes null.
Json summarise(std::span<const ConstBytes> inputs, ConstBytes bytes) {
  const auto& problem = problem_in<Problem>(inputs);
  const bool reduction = operation_of(problem.op).writes == 0;
  Json summary{{"hash", hash_of({bytes}, reduction ? alone : job_ranks())}};
  if (problem.op < Op::dot) return summary;
  with_type(problem.dtype, [&]<class T>(T) {
    const std::span values(reinterpret_cast<const T*>(bytes.data()), problem.answer_count());
    const std::vector<T> ends = job_ranks().gather(values.last(values.empty() ? 0 : 1));
    if (!ends.empty()) summary["value"] = static_cast<double>(ends.back());
  });
  return summary;
}

/// A library may add its parts in the order in which they finish.
bool agree(const Json& workload, const Json& first, const Json& repeat) {
  if (!first.value("value", Json()).is_number() || !repeat.at("value").is_number()) return false;
  const double expected = first.at("value");
  // Signed terms can cancel to far less than the sums along the way.
  const double term =
      std::pow(workload.at("magnitude").get<double>(), workload.at("op") == "dot" ? 2 : 1);
  const double usual = std::abs(expected) + (term * std::sqrt(workload.at("n").get<double>()));
  return std::abs(repeat.at("value").get<double>() - expected) <= 1e-4 * usual;
}

}  // namespace

Algorithm algorithm() {
  return {"vector",
          "copy, scale, add, triad, axpy, dot, sum, nrm2 and scan",
          options,
          load,
          summarise,
          agree,
          {"rows=50k op=triad,dot", "rows=16M op=dot"},
          false,
          variants};
}

}  // namespace assay::vectors
