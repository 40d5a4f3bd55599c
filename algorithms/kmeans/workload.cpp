// K-means for the harness: from options to points, a start and a round count.
#include "algorithms/kmeans/workload.hpp"

#include <fmt/ranges.h>
#include <algorithm>
#include <nlohmann/json.hpp>
#include <numeric>

#include "algorithms/kmeans/output.hpp"
#include "algorithms/kmeans/seeding.hpp"
#include "algorithms/kmeans/verify.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/random.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/stopwatch.hpp"
#include "datasets/points/generate.hpp"
#include "datasets/points/read.hpp"

namespace assay::kmeans {
namespace {

constexpr u64 default_n = 1'000'000;
constexpr u64 default_dims = 16;
constexpr u64 default_k = 64;
constexpr u32 generated_rounds = 20;
constexpr u32 file_rounds = 300;
constexpr u64 max_k = 10'000'000;
constexpr u64 max_rounds = 1'000'000;

constexpr std::array options{
    Option{"k", "K", "clusters (64 for generated data)"},
    Option{"n", "N", "points to generate (1M)"},
    Option{"dims", "D", "dimensions to generate (16)"},
    Option{"data", "blobs|uniform", "blobs (the default) or uniform"},
    Option{"dtype", dtype_value, "the precision (generated: f32; text: f64; .npy: its own)"},
    Option{"init", "kmeans++|first|FILE", "the starting centroids (kmeans++)"},
    Option{"iterations", "N", "rounds (generated: 20; a file: until no label changes, or 300)"},
    Option{"columns", "A,B", "use only these columns, by name or number"},
    drop_option,
    header_option,
    delimiter_option,
    Option{"decimal", "point|comma", "the decimal mark"},
    Option{"output", "DIR", "write labels.csv and centroids.csv here"},
    Option{"save-data", "FILE.npy", "save the points, as read or generated"},
};

ReadOptions read_options(const Settings& settings) {
  ReadOptions read{settings.list("columns"), settings.list("drop"), settings.dtype()};
  read.ranks = &job_ranks();
  read.sampled = settings.has("rows");
  read.delimiter = settings.delimiter();
  read.header = settings.header();
  if (const auto name = settings.choice("decimal", options)) {
    read.decimal = *name == "point" ? '.' : ',';
  }
  return read;
}

/// Refuses a run whose least needs cannot fit: beside the points, labels and centroids for the
/// cell, the answer and each recorded round. A cell may well need more.
void require_room(size_t n, size_t dims, size_t k, Dtype dtype) {
  if (k > max_k) fail(Exit::limit, "k is {}; the limit is {}", k, max_k);
  const auto real = [](size_t count) { return static_cast<double>(count); };
  const double row = (real(dims) * real(size_of(dtype))) + ((2 + recorded_rounds) * sizeof(u32));
  const double centroid = real(dims) * (3 + (2 * recorded_rounds)) * sizeof(double);
  require_memory((real(n) * row) + (real(k) * centroid),
                 fmt::format("{} x {} points in {} clusters", n, dims, k));
}

class KmeansWorkload final : public Workload {
 public:
  KmeansWorkload(const Settings& settings, Progress& progress)
      : seed_(settings.seed()),
        init_(settings.text("init").value_or("kmeans++")),
        output_(settings.text("output")) {
    problem_.k = settings.count("k").value_or(0);
    plan_rounds(settings);
    if (output_) prepare_output(*output_, settings.text("input").value_or(""));

    Stopwatch watch;
    std::optional<Points> start_file = load_points_and_start(settings);
    load_seconds_ = watch.lap();
    if (start_file) {
      take_start(std::move(*start_file));
    } else {
      choose_start(progress);
    }
    seed_seconds_ = watch.lap();
    if (const auto saved = settings.text("save-data")) write_npy(*saved, points_);
    data_hash_ = hash_of({points_.values.bytes()}, job_ranks());
    start_hash_ = hash_of({start_.bytes()});
    publish();
  }

  [[nodiscard]] Json describe() const override {
    return {{"source", source_},
            {"n", points_.whole},
            {"dims", problem_.dims},
            {"k", problem_.k},
            {"dtype", name_of(problem_.dtype)},
            {"init", init_},
            {"seed", seed_},
            {"iterations", problem_.rounds},
            {"data_hash", data_hash_},
            {"start_hash", start_hash_}};
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> lines{fmt::format("{}: {} x {} {}, k = {}, start {}", source_,
                                               points_.whole, problem_.dims,
                                               name_of(problem_.dtype), problem_.k, init_)};
    lines.append_range(points_.notes);
    lines.append_range(findings_);
    return lines;
  }

  [[nodiscard]] Json shared_seconds() const override {
    return {{"load", load_seconds_}, {"seed", seed_seconds_}};
  }

  [[nodiscard]] std::vector<const SharedMemory*> inputs() const override {
    return {&shared_problem_, &points_.values, &start_};
  }
  [[nodiscard]] size_t answer_size() const override { return kmeans::answer_size(problem_); }
  [[nodiscard]] size_t evidence_size() const override {
    return recorded_rounds * round_size(problem_);
  }

  /// Each assignment reads the points. `tuned` reads 16-bit copies, and its arithmetic is on units
  /// whose ceilings are not measured. What a user's kernel reads is not known.
  [[nodiscard]] std::optional<Effort> effort(const std::string& impl) const override {
    const bool tuned = impl == "tuned";
    if (!tuned && impl != "library" && impl != "plain") return std::nullopt;
    const size_t values = problem_.n * problem_.dims;
    const size_t held = values * (tuned ? 2 : size_of(problem_.dtype));
    const double passes = problem_.rounds + 1.0;
    const double products =
        tuned ? 0 : static_cast<double>(values) * static_cast<double>(problem_.k);
    return Effort{passes * static_cast<double>(held), passes * 2 * products, held, problem_.dtype};
  }
  [[nodiscard]] bool too_small() const override { return points_.whole < 2 * problem_.k; }

  [[nodiscard]] Verdict verify(ConstBytes answer, ConstBytes evidence) const override {
    const std::array<ConstBytes, 3> views{shared_problem_.bytes(), points_.values.bytes(),
                                          start_.bytes()};
    return kmeans::verify(views, answer, evidence, seed_, job_ranks());
  }

  void settle(ConstBytes bytes) override {
    const Answer answer(problem_, bytes);
    if (problem_.until_still && answer.summary->converged_at == 0) {
      findings_.push_back(fmt::format(
          "labels were still changing after {} rounds; --iterations allows more", file_rounds));
    }
    if (const size_t empty = empty_clusters(problem_, answer.labels); empty > 0) {
      findings_.push_back(fmt::format("{} distinct clusters; {} empty, which kept their centroids",
                                      problem_.k - empty, empty));
    }
    problem_.rounds = answer.summary->rounds;
    problem_.until_still = false;
    publish();
  }

  bool write(ConstBytes answer, const Replay& /*replay*/) override {
    if (output_) write_output(*output_, problem_, answer, points_.names);
    return output_.has_value();
  }

  static size_t empty_clusters(const Problem& problem, const u32* labels) {
    std::vector<i64> seen(problem.k);
    size_t empty = problem.k;
    for (size_t i = 0; i < problem.n && empty > 0; ++i) {
      if (labels[i] < problem.k && std::exchange(seen[labels[i]], 1) == 0) --empty;
    }
    job_ranks().sum(seen);
    return static_cast<size_t>(std::ranges::count(seen, 0));
  }

 private:
  void plan_rounds(const Settings& settings) {
    const auto asked = settings.count("iterations", 0);
    if (asked > max_rounds) fail(Exit::limit, "--iterations may be {} at most", max_rounds);
    problem_.until_still = !asked && settings.has("input");
    const u32 usual = problem_.until_still ? file_rounds : generated_rounds;
    const auto rounds = static_cast<u32>(asked.value_or(usual));
    // A run that stops when it is still may never reach a late round.
    const u32 between = problem_.until_still ? 4 : std::max(rounds, 3U) - 2;
    const auto middle = static_cast<u32>(2 + Random(seed_, 0).below(0, between));
    problem_.rounds = rounds;
    problem_.recorded = {1, middle, rounds > middle ? rounds : 0};
  }

  /// Returns the start if it is a file.
  std::optional<Points> load_points_and_start(const Settings& settings) {
    const bool start_is_file = init_ != "kmeans++" && init_ != "first";
    if (start_is_file && !std::filesystem::exists(init_)) {
      const std::string hint = suggestion(init_, {"kmeans++", "first"});
      if (!hint.empty())
        fail(Exit::usage, "--init is {}, and no file has that name{}", init_, hint);
    }
    std::optional<Points> start;
    const auto read_start = [&] {
      if (start_is_file)
        start = read_points(init_, {.dtype = Dtype::f64, .known_names = points_.names});
      if (problem_.k == 0) problem_.k = start ? start->n : default_k;
    };
    if (const auto path = settings.text("input")) {
      settings.forbid({"n", "dims", "data"}, "is for generated data, and --input names a file");
      if (problem_.k == 0 && !start_is_file)
        fail(Exit::usage, "say how many clusters to find, with --k");
      source_ = std::filesystem::path(*path).filename();
      points_ = read_points(*path, read_options(settings));
      read_start();
      points_.keep_sample(std::max(settings.count("rows").value_or(points_.whole), problem_.k),
                          seed_, job_ranks());
    } else {
      settings.forbid({"columns", "drop", "header", "delimiter", "decimal"}, "needs --input");
      read_start();
      source_ = settings.choice("data", options).value_or("blobs");
      const u64 rows =
          std::max(settings.rows_to_generate(default_n), settings.has("rows") ? problem_.k : 0);
      const u64 n = std::min(rows, settings.count("n").value_or(rows));
      const u64 dims = settings.count("dims").value_or(default_dims);
      const Dtype dtype = settings.dtype().value_or(Dtype::f32);
      require_room(job_ranks().share_of(n).count, dims, std::min(problem_.k, n), dtype);
      points_ = source_ == "blobs" ? blob_points(n, dims, problem_.k, dtype, seed_, job_ranks())
                                   : uniform_points(n, dims, dtype, seed_, job_ranks());
    }
    if (problem_.k > points_.whole) {
      fail(Exit::usage, "k is {}, and there are only {} points", problem_.k, points_.whole);
    }
    require_room(points_.n, points_.dims, problem_.k, points_.dtype);
    problem_.n = points_.n;
    problem_.first = points_.first;
    problem_.dims = points_.dims;
    problem_.dtype = points_.dtype;
    return start;
  }

  void take_start(Points start) {
    if (start.n != problem_.k || start.dims != problem_.dims) {
      fail(Exit::usage, "{} has {} centroids of {} columns; this run needs {} of {} ({})", init_,
           start.n, start.dims, problem_.k, problem_.dims, fmt::join(start.notes, "; "));
    }
    if (start.names != points_.names && std::ranges::is_permutation(start.names, points_.names)) {
      fail(Exit::usage, "{} has the data's columns in another order; match it with --columns",
           init_);
    }
    init_ = std::filesystem::path(init_).filename();
    start_ = std::move(start.values);
  }

  void choose_start(Progress& progress) {
    std::vector<size_t> rows(problem_.k);
    std::iota(rows.begin(), rows.end(), 0);
    const std::vector<double> start =
        init_ == "first" ? points_.fetch_rows(rows, job_ranks())
                         : greedy_seeds(points_, problem_.k, seed_, progress, job_ranks());
    start_ = SharedMemory::copy_of(std::as_bytes(std::span(start)));
  }

  void publish() {
    shared_problem_ = SharedMemory::copy_of(std::as_bytes(std::span(&problem_, 1)));
  }

  u64 seed_;
  std::string init_;
  std::optional<std::string> output_;
  std::string source_;
  Problem problem_;
  Points points_;
  SharedMemory start_;
  SharedMemory shared_problem_;
  std::string data_hash_;
  std::string start_hash_;
  std::vector<std::string> findings_;
  double load_seconds_ = 0;
  double seed_seconds_ = 0;
};

std::unique_ptr<Workload> load(const Settings& settings, Progress& progress) {
  return std::make_unique<KmeansWorkload>(settings, progress);
}

Json summarise(std::span<const ConstBytes> inputs, ConstBytes bytes) {
  const auto& problem = problem_in<Problem>(inputs);
  const Answer answer(problem, bytes);
  const Summary& summary = *answer.summary;
  // All that comes before the labels is the same on each rank.
  const ConstBytes own = job_ranks().index == 0 ? bytes : bytes.last(problem.n * sizeof(u32));
  return {{"hash", hash_of({own}, job_ranks())},
          {"inertia", summary.inertia},
          {"iterations", summary.rounds},
          {"converged_at", summary.converged_at == 0 ? Json() : Json(summary.converged_at)},
          {"empty_clusters", KmeansWorkload::empty_clusters(problem, answer.labels)}};
}

/// Atomic float64 sums vary in their last bits. That can move a centroid by one float32 step, and
/// with it the labels of a few points that are all but tied.
bool agree(const Json& /*workload*/, const Json& first, const Json& repeat) {
  const Json& inertia = repeat.at("inertia");
  const double expected = first.at("inertia");
  return first.at("iterations") == repeat.at("iterations") && inertia.is_number() &&
         std::abs(inertia.get<double>() - expected) <= 1e-6 * expected;
}

}  // namespace

Algorithm algorithm() {
  return {"kmeans",
          "Lloyd's k-means, exact in float64",
          options,
          load,
          summarise,
          agree,
          {"rows=8k iterations=3", "rows=1M iterations=5"}};
}

}  // namespace assay::kmeans
