// Frequent itemsets for the harness: from options to baskets and a query.
#include "algorithms/itemsets/workload.hpp"

#include <nlohmann/json.hpp>

#include "algorithms/itemsets/labels.hpp"
#include "algorithms/itemsets/save.hpp"
#include "algorithms/itemsets/tally.hpp"
#include "algorithms/itemsets/threshold.hpp"
#include "algorithms/itemsets/verify.hpp"
#include "datasets/base/atomic_file.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/hash.hpp"
#include "datasets/base/shares.hpp"
#include "datasets/base/stopwatch.hpp"
#include "datasets/baskets/generate.hpp"
#include "datasets/baskets/read.hpp"
#include "datasets/text/fields.hpp"

namespace assay::itemsets {
namespace {

constexpr u64 max_listed_sets = 1'000'000'000;
/// What the reference may take: little in a run that is wanted for its answer.
constexpr u64 steps_once = 2'000'000;
constexpr u64 steps_measuring = 300'000'000;

constexpr std::array kind_names{"all", "closed", "maximal"};

struct Preset {
  QuestModel model;
  const char* min_support = "";
};
constexpr Preset sparse{{1'000'000, 1000, 10, 4, 2000}, "0.05%"};
constexpr Preset dense{{1'000'000, 64, 24, 10, 50}, "5%"};

constexpr std::array options{
    Option{"min-support", "SHARE", "such as 0.02 or 2% (generated: sparse 0.05%, dense 5%)"},
    Option{"min-count", "N", "the same, as a number of baskets"},
    Option{"max-length", "N", "leave out longer sets"},
    Option{"kind", "all|closed|maximal", "the sets to find (all)"},
    Option{"n", "N", "baskets to generate (1M)"},
    Option{"data", "sparse|dense", "sparse (the default) or dense"},
    Option{"items", "I", "items to generate (sparse: 1000; dense: 64)"},
    Option{"basket-size", "T", "the mean size to generate (sparse: 10; dense: 24)"},
    Option{"format", "fimi|baskets|long|onehot", "of the file (default: what the file looks like)"},
    Option{"columns", "A,B", "long: the basket's columns, then the item's; onehot: the items"},
    drop_option,
    header_option,
    delimiter_option,
    Option{"output", "FILE", "list the sets: as a table if it ends in .csv, else as FIMI lines"},
    Option{"save-data", "FILE", "save the baskets as FIMI lines of item numbers"},
};

const Preset& preset_in(const Settings& settings) {
  return settings.choice("data", options) == "dense" ? dense : sparse;
}

Baskets load_baskets(const Settings& settings) {
  if (const auto path = settings.text("input")) {
    settings.forbid({"n", "data", "items", "basket-size"},
                    "is for generated data, and --input names a file");
    return read_baskets(
        *path, {settings.choice("format", options), settings.delimiter(), settings.header(),
                settings.list("columns"), settings.list("drop")});
  }
  settings.forbid({"format", "columns", "drop", "header", "delimiter"}, "needs --input");
  QuestModel model = preset_in(settings).model;
  model.n = settings.rows_to_generate(model.n);
  model.items = settings.count("items").value_or(model.items);
  model.basket_size = settings.count("basket-size").value_or(model.basket_size);
  // Longer baskets have longer patterns, as in T10I4 and T40I10.
  model.pattern_size = std::max(model.pattern_size, std::min<size_t>(model.basket_size / 4, 10));
  return quest_baskets(model, settings.seed());
}

class ItemsetsWorkload final : public Workload {
 public:
  explicit ItemsetsWorkload(const Settings& settings)
      : steps_(settings.has("once") ? steps_once : steps_measuring) {
    const auto path = settings.text("input");
    const Threshold threshold(settings, path ? "" : preset_in(settings).min_support);
    read_query(settings);
    if (const auto output = settings.text("output")) {
      listing_ = true;
      if (job_ranks().index == 0) output_ = std::make_unique<AtomicFile>(*output);
      problem_.csv = lowered(*output).ends_with(".csv");
      problem_.most_sets = max_listed_sets;
    }

    Stopwatch watch;
    baskets_ = load_baskets(settings);
    const u64 whole = path ? baskets_.n : settings.count("n").value_or(preset_in(settings).model.n);
    baskets_.keep_sample(settings.count("rows").value_or(baskets_.n), settings.seed());
    if (baskets_.names.size() >= optional_bit) {
      fail(Exit::limit, "there are {} items; the limit is 2^31 - 1", baskets_.names.size());
    }
    source_ = path ? std::filesystem::path(*path).filename().string()
                   : "quest " + settings.text("data").value_or("sparse");
    problem_.n = static_cast<u32>(baskets_.n);
    problem_.items = static_cast<u32>(baskets_.names.size());
    min_count_ = threshold.count_among(baskets_.n, whole);
    problem_.min_count = static_cast<u32>(std::min(min_count_, baskets_.n + 1));
    facts_ = facts_of(baskets_.names);
    data_hash_ = hash_of({baskets_.starts.bytes(), baskets_.items.bytes(), facts_.bytes()});
    if (listing_) labels_ = Labels(baskets_.names, problem_.csv);
    load_seconds_ = watch.lap();

    sample_ = Sample(input(), settings.seed());
    sample_.publish(problem_, facts_.as<Item>());
    shared_problem_ = SharedMemory::copy_of(std::as_bytes(std::span(&problem_, 1)));
    sample_seconds_ = watch.lap();
    if (const auto saved = settings.text("save-data")) write_fimi(*saved, baskets_);
  }

  [[nodiscard]] Json describe() const override {
    return {{"source", source_},
            {"n", problem_.n},
            {"items", problem_.items},
            {"entries", input().entry_count()},
            {"min_count", min_count_},
            {"max_length", problem_.max_length == no_item ? Json() : Json(problem_.max_length)},
            {"kind", kind_name()},
            {"data_hash", data_hash_}};
  }

  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> lines{fmt::format(
        "{}: {} baskets of {:.3g} of {} items; {} sets{} in at least {} baskets", source_,
        problem_.n, static_cast<double>(input().entry_count()) / problem_.n, problem_.items,
        kind_name(),
        problem_.max_length == no_item ? ""
                                       : fmt::format(" of up to {} items", problem_.max_length),
        min_count_)};
    lines.append_range(baskets_.notes);
    return lines;
  }

  [[nodiscard]] Json shared_seconds() const override {
    return {{"load", load_seconds_}, {"sample", sample_seconds_}};
  }

  [[nodiscard]] std::vector<const SharedMemory*> inputs() const override {
    return {&shared_problem_, &baskets_.starts, &baskets_.items,
            &facts_,          &labels_.starts,  &labels_.text};
  }
  [[nodiscard]] size_t answer_size() const override { return sizeof(Answer); }
  [[nodiscard]] size_t evidence_size() const override { return sizeof(Evidence); }

  /// At a count this low, chance makes sets frequent that would not be among more baskets.
  [[nodiscard]] bool too_small() const override { return min_count_ < 10; }

  [[nodiscard]] Verdict verify(ConstBytes answer, ConstBytes evidence) const override {
    return itemsets::verify(input(), sample_, *reinterpret_cast<const Answer*>(answer.data()),
                            *reinterpret_cast<const Evidence*>(evidence.data()), steps_);
  }

  bool write(ConstBytes /*answer*/, const Replay& replay) override {
    if (!listing_) return false;
    if (!output_) {
      send_listing(replay);
      return true;
    }
    if (problem_.csv) output_->write("count,support,items\n");
    replay(output_->descriptor());
    funnel(job_ranks(), {}, [&](ConstBytes bytes) {
      output_->write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    });
    output_->commit();
    return true;
  }

 private:
  /// A rank other than the first lists its sets in a file that never gets a name.
  static void send_listing(const Replay& replay) {
    const AtomicFile scratch(std::filesystem::temp_directory_path() / "assay-sets");
    replay(scratch.descriptor());
    const std::string path = fmt::format("/proc/self/fd/{}", scratch.descriptor());
    funnel(job_ranks(), SharedMemory::map_file(path, 0, std::filesystem::file_size(path)).bytes(),
           {});
  }

  void read_query(const Settings& settings) {
    problem_.max_length =
        static_cast<u32>(std::min<u64>(settings.count("max-length").value_or(no_item), no_item));
    const auto kind = settings.choice("kind", options).value_or("all");
    problem_.kind = static_cast<Kind>(std::ranges::find(kind_names, kind) - kind_names.begin());
  }

  [[nodiscard]] const char* kind_name() const {
    return kind_names.at(static_cast<size_t>(problem_.kind));
  }

  [[nodiscard]] Input input() const {
    std::vector<ConstBytes> views;
    for (const SharedMemory* memory : inputs()) views.emplace_back(memory->bytes());
    views[0] = std::as_bytes(std::span(&problem_, 1));
    return Input(views);
  }

  u64 steps_;
  u64 min_count_ = 0;
  std::string source_;
  bool listing_ = false;
  std::unique_ptr<AtomicFile> output_;  ///< On the first rank.
  Problem problem_;
  Baskets baskets_;
  SharedMemory facts_;
  Labels labels_{{}, false};
  SharedMemory shared_problem_;
  Sample sample_;
  std::string data_hash_;
  double load_seconds_ = 0;
  double sample_seconds_ = 0;
};

std::unique_ptr<Workload> load(const Settings& settings, Progress& /*progress*/) {
  return std::make_unique<ItemsetsWorkload>(settings);
}

Json summarise(std::span<const ConstBytes> /*inputs*/, ConstBytes bytes) {
  const Answer& answer = *reinterpret_cast<const Answer*>(bytes.data());
  return {{"hash", hash_of({bytes})}, {"count", answer.count}, {"support_sum", answer.support_sum}};
}

/// Nothing is rounded.
bool agree(const Json& /*workload*/, const Json& first, const Json& repeat) {
  return first == repeat;
}

}  // namespace

Algorithm algorithm() {
  return {"itemsets",
          "frequent itemsets: all, closed or maximal",
          options,
          load,
          summarise,
          agree,
          {"rows=10k min-support=1%", "rows=1M min-support=0.5%"}};
}

}  // namespace assay::itemsets
