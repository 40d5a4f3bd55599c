// Reads a text table of points into shared memory, and leaves out its row numbers.
#include <algorithm>
#include <cmath>

#include "datasets/base/fail.hpp"
#include "datasets/io/growing_memory.hpp"
#include "datasets/points/columns.hpp"
#include "datasets/points/formats.hpp"
#include "datasets/points/rows.hpp"
#include "datasets/text/parse_blocks.hpp"

namespace assay::point_text {
namespace {

/// A column's first and last values, if it counts up by one between them.
struct Count {
  double first = NAN;
  double last = NAN;
  bool broken = false;

  friend Count operator+(const Count& a, const Count& b) {
    if (std::isnan(a.first) || std::isnan(b.first)) return std::isnan(a.first) ? b : a;
    return {a.first, b.last, a.broken || b.broken || b.first - a.last != 1};
  }
};

/// The rows so far.
struct Gathered {
  GrowingMemory values;
  size_t rows = 0;
  size_t skipped = 0;
  u64 total_line = 0;  ///< Of the last row, if that is labelled as a total.
  /// The places in a row that may yet hold its number.
  std::vector<std::pair<size_t, Count>> counts{};
};

class PointParser final : public BlockParser {
 public:
  PointParser(const TextLayout& layout, std::span<const size_t> used, Dtype dtype,
              const std::string& path, Gathered& all)
      : parser_(layout, used, dtype, path),
        dims_(used.size()),
        dtype_(dtype),
        path_(path),
        all_(all) {}

  void parse(const TextBlock& block) override {
    values_ = parser_.parse(block);
    if (dtype_ == Dtype::f64) return;
    narrowed_.resize(values_.size());
    std::ranges::transform(values_, narrowed_.begin(),
                           [](double x) { return static_cast<float>(x); });
  }

  void commit(const TextBlock& block) override {
    all_.rows += values_.size() / dims_;
    if (!values_.empty()) all_.total_line = parser_.total_line();
    all_.skipped += parser_.skipped();
    require_memory_for_file(all_.rows * dims_ * size_of(dtype_), block.part, path_);
    if (dtype_ == Dtype::f64) {
      all_.values.append(values_);
    } else {
      all_.values.append(std::span(narrowed_));
    }
    for (auto& [place, count] : all_.counts) {
      for (size_t at = place; at < values_.size() && !count.broken; at += dims_) {
        count = count + Count{values_[at], values_[at]};
      }
    }
  }

 private:
  RowParser parser_;
  size_t dims_;
  Dtype dtype_;
  const std::string& path_;
  Gathered& all_;
  std::span<const double> values_;
  std::vector<float> narrowed_;
};

void refuse_total(const Gathered& all, const Ranks& ranks, const std::string& path) {
  u64 line = 0;
  for (const auto [rows, last] : ranks.each(std::array{all.rows, all.total_line})) {
    if (rows > 0) line = last;
  }
  if (line == 0) return;
  fail(Exit::usage,
       "{}, line {}: the last row is labelled as a total or a mean; remove it, or, if it is a "
       "point, choose the columns with --columns",
       path, line);
}

/// Marks the row numbers in `columns`, and returns the places in a row of the other `used` ones.
std::vector<size_t> without_row_numbers(const Gathered& all, std::span<const size_t> used,
                                        std::vector<Column>& columns, const Ranks& ranks) {
  std::vector<Count> own;
  own.reserve(all.counts.size());
  for (const auto& [place, count] : all.counts) own.push_back(count);
  const std::vector<Count> each = ranks.gather<Count>(own);
  size_t left = used.size();
  for (size_t i = 0; i < own.size() && left > 1; ++i) {
    Count count;
    for (size_t at = i; at < each.size(); at += own.size()) count = count + each[at];
    if (count.broken || count.first != std::trunc(count.first) || count.last - count.first < 2) {
      continue;
    }
    columns[used[all.counts[i].first]].left_out = "row number";
    --left;
  }
  std::vector<size_t> kept;
  for (size_t place = 0; place < used.size(); ++place) {
    if (columns[used[place]].left_out.empty()) kept.push_back(place);
  }
  return kept;
}

/// Closes up rows of `dims` values, in place.
template <class T>
void keep_places(GrowingMemory& values, size_t dims, std::span<const size_t> kept) {
  const SharedMemory memory = values.map();
  const std::span<T> all = memory.as<T>();
  size_t count = 0;
  for (size_t row = 0; row < all.size(); row += dims) {
    for (const size_t place : kept) all[count++] = all[row + place];
  }
  values.shorten(count * sizeof(T));
}

Points read(TextFile& file, const ReadOptions& options) {
  const std::string& path = file.name();
  const Ranks& ranks = *options.ranks;
  const Dtype dtype = options.dtype.value_or(Dtype::f64);
  TextLayout layout = detect_layout(file.sample(), options, path);
  std::vector<size_t> used = choose_columns(layout.columns, options, path);

  Gathered all{GrowingMemory(path)};
  const bool chosen = !options.columns.empty() || used.size() == options.known_names.size();
  for (size_t place = 0; place < used.size() && !chosen; ++place) {
    const Column& column = layout.columns[used[place]];
    if (!column.named || is_id_name(column.name)) all.counts.emplace_back(place, Count());
  }
  file.keep_share(ranks);
  parse_blocks(file, [&] { return std::make_unique<PointParser>(layout, used, dtype, path, all); });
  const size_t rows = ranks.total(all.rows);
  if (rows == 0) fail(Exit::usage, "{} has 0 rows of numbers", path);
  refuse_total(all, ranks, path);

  const std::vector<size_t> kept = without_row_numbers(all, used, layout.columns, ranks);
  if (kept.size() < used.size()) {
    with_type(dtype, [&]<class T>(T) { keep_places<T>(all.values, used.size(), kept); });
    std::erase_if(used, [&](size_t j) { return !layout.columns[j].left_out.empty(); });
  }
  Points points = Points::outline({0, all.rows}, rows, used.size(), dtype);
  points.values = all.values.map();
  points.align_shares(ranks);
  points.notes.push_back(fmt::format("read {} rows: {}", rows, describe(layout)));
  if (const size_t skipped = ranks.total(all.skipped); skipped > 0) {
    points.notes.push_back(
        fmt::format("comments and empty rows skipped among the data: {}", skipped));
  }
  name_columns(points, layout.columns, used);
  return points;
}

}  // namespace
}  // namespace assay::point_text

namespace assay {

Points read_text_points(InputFile file, const ReadOptions& options) {
  TextFile text(std::move(file));
  return point_text::read(text, options);
}

}  // namespace assay
