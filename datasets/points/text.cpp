// Reads a text table of points: lines are gathered into batches, which are parsed in parallel.
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include <utility>

#include "datasets/base/fail.hpp"
#include "datasets/base/parallel.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/points/read.hpp"
#include "datasets/points/text_layout.hpp"
#include "datasets/text/fields.hpp"
#include "datasets/text/records.hpp"

namespace assay {
namespace {

constexpr size_t batch_bytes = size_t{1} << 20;

/// Records of the file, and the numbers parsed from them.
struct Batch {
  std::string text;
  std::vector<std::pair<size_t, u64>> records;  ///< Where each ends in `text`, and its line.
  std::vector<double> values;
  size_t skipped = 0;
};

class TextReader {
 public:
  TextReader(const std::string& path, ReadOptions options)
      : path_(path), options_(std::move(options)), lines_(path) {}

  Points read() {
    layout_ = detect_layout(sample_records(lines_), options_, path_);
    used_ = choose_columns(layout_.columns, options_, path_);
    skip_to_share();
    parse_all();
    all_rows_ = options_.ranks->total(rows_);
    skipped_ = options_.ranks->total(skipped_);
    return gather(without_row_numbers());
  }

 private:
  /// Every rank finds the ends of all the records, and parses only its own.
  void skip_to_share() {
    const Ranks& ranks = *options_.ranks;
    if (ranks.count == 1) return;
    std::string text;
    size_t records = 0;
    for (Lines all(path_); read_record(all, text); text.clear()) ++records;
    const Share share = ranks.share_of(records);
    for (size_t i = 0; i < share.first; ++i, text.clear()) read_record(lines_, text);
    records_left_ = share.count;
  }

  bool append_record(Batch& batch) {
    if (records_left_-- == 0) return false;
    const std::optional<u64> number = read_record(lines_, batch.text);
    if (number) batch.records.emplace_back(batch.text.size(), *number);
    return number.has_value();
  }

  void parse_all() {
    const auto wave = static_cast<size_t>(omp_get_max_threads()) * 4;
    bool more = true;
    for (size_t done = 0; more; done = batches_.size()) {
      while (more && batches_.size() < done + wave) {
        Batch& batch = batches_.emplace_back();
        batch.text.reserve(batch_bytes + (batch_bytes / 8));
        while (more && batch.text.size() < batch_bytes) more = append_record(batch);
      }
      in_parallel(batches_.size() - done, [&](size_t b) { parse(batches_[done + b]); });
      for (size_t b = done; b < batches_.size(); ++b) {
        rows_ += batches_[b].values.size() / used_.size();
        skipped_ += batches_[b].skipped;
      }
      require_memory(static_cast<double>(rows_ * used_.size() * sizeof(double)), path_);
    }
  }

  void parse(Batch& batch) const {
    const std::string text = std::move(batch.text);
    std::vector<std::string_view> fields;
    std::vector<double> row(layout_.columns.size());
    batch.values.reserve(std::min(batch.records.size() * used_.size(), text.size()));
    size_t begin = 0;
    for (const auto& [end, line] : std::exchange(batch.records, {})) {
      const std::string_view record = std::string_view(text).substr(begin, end - begin);
      begin = end;
      if (line < layout_.first_line || take_bare_row(record, row, batch.values)) continue;
      if (!split_row(record, line, fields)) {
        ++batch.skipped;
        continue;
      }
      for (const size_t j : used_) batch.values.push_back(coordinate(fields[j], line, j));
    }
  }

  /// The fast path. `row` is scratch, with a place for each column.
  bool take_bare_row(std::string_view record, std::vector<double>& row,
                     std::vector<double>& values) const {
    const auto usable = [largest = largest_usable(dtype())](double value) {
      return std::abs(value) <= largest;
    };
    if (layout_.decimal != '.' || !parse_bare_numbers(record, layout_.delimiter, row) ||
        !std::ranges::all_of(row, usable)) {
      return false;
    }
    for (const size_t j : used_) values.push_back(row[j]);
    return true;
  }

  /// False for a comment, or a spreadsheet's row of bare delimiters.
  bool split_row(std::string_view record, u64 line, std::vector<std::string_view>& fields) const {
    const size_t width = layout_.columns.size();
    const bool closed = split(record, layout_.delimiter, fields);
    if (is_comment(record, closed && fields.size() == width)) return false;
    if (!closed) fail(Exit::usage, "{}, line {}: a quote is never closed", path_, line);
    if (width > 1 && std::ranges::all_of(fields, &std::string_view::empty)) return false;
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    while (fields.size() < width && layout_.columns[fields.size()].left_out == "empty") {
      fields.emplace_back();
    }
    if (fields.size() != width) {
      fail(Exit::usage, "{}, line {}: {} fields, where the table has {}", path_, line,
           fields.size(), width);
    }
    return true;
  }

  [[nodiscard]] double coordinate(std::string_view field, u64 line, size_t column) const {
    const std::optional<double> value = parse_number(field, layout_.decimal);
    const char* reason = value ? unusable_because(*value, dtype()) : "is not a number";
    if (value && reason == nullptr) return *value;
    fail(Exit::usage,
         "{}, line {}, column {} ({}): {}; mend it, or leave the column out with --drop", path_,
         line, column + 1, printable(layout_.columns[column].name),
         field.empty() ? "the cell is empty" : fmt::format("\"{}\" {}", printable(field), reason));
  }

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

  [[nodiscard]] bool is_row_number(size_t place) const {
    const Column& column = layout_.columns[used_[place]];
    if (all_rows_ < 3 || (column.named && !is_id_name(column.name))) return false;
    Count count;
    for (const Batch& batch : batches_) {
      for (size_t at = place; at < batch.values.size() && !count.broken; at += used_.size()) {
        count = count + Count{batch.values[at], batch.values[at]};
      }
    }
    count = options_.ranks->total(count);
    return !count.broken && count.first == std::trunc(count.first);
  }

  /// The places, among the parsed columns, of those to keep.
  std::vector<size_t> without_row_numbers() {
    std::vector<size_t> kept;
    for (size_t place = 0; place < used_.size(); ++place) {
      const bool last_left = kept.empty() && place + 1 == used_.size();
      if (options_.columns.empty() && used_.size() != options_.known_names.size() && !last_left &&
          is_row_number(place)) {
        layout_.columns[used_[place]].left_out = "row number";
      } else {
        kept.push_back(place);
      }
    }
    return kept;
  }

  Points gather(const std::vector<size_t>& kept) {
    if (all_rows_ == 0) fail(Exit::usage, "{} has 0 rows of numbers", path_);
    Points points = Points::allocate({0, rows_}, all_rows_, kept.size(), dtype());
    std::vector<size_t> starts{0};
    for (const Batch& batch : batches_) {
      starts.push_back(starts.back() + (batch.values.size() / used_.size() * kept.size()));
    }
    with_type(dtype(), [&]<class T>(T) {
#pragma omp parallel for schedule(dynamic) if (batches_.size() > 2)
      for (size_t b = 0; b < batches_.size(); ++b) {
        const std::vector<double> values = std::move(batches_[b].values);
        T* out = points.values.as<T>().data() + starts[b];
        for (size_t row = 0; row < values.size(); row += used_.size()) {
          for (const size_t place : kept) *out++ = static_cast<T>(values[row + place]);
        }
      }
    });
    points.align_shares(*options_.ranks);
    points.notes.push_back(fmt::format("read {} rows: {}", all_rows_, describe(layout_)));
    if (skipped_ > 0) {
      points.notes.push_back(
          fmt::format("comments and empty rows skipped among the data: {}", skipped_));
    }
    std::erase_if(used_, [&](size_t j) { return !layout_.columns[j].left_out.empty(); });
    name_columns(points, layout_.columns, used_);
    return points;
  }

  [[nodiscard]] Dtype dtype() const { return options_.dtype.value_or(Dtype::f64); }

  std::string path_;
  ReadOptions options_;
  Lines lines_;
  TextLayout layout_;
  std::vector<size_t> used_;
  std::deque<Batch> batches_;
  size_t records_left_ = ~size_t{0};
  size_t rows_ = 0;
  size_t all_rows_ = 0;  ///< Of every rank.
  size_t skipped_ = 0;
};

}  // namespace

Points read_text_points(const std::string& path, const ReadOptions& options) {
  return TextReader(path, options).read();
}

}  // namespace assay
