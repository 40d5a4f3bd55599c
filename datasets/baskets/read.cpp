// Reads the three delimited formats, and hands FIMI on.
#include "datasets/baskets/read.hpp"

#include <deque>
#include <numeric>

#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/baskets/builder.hpp"
#include "datasets/baskets/fimi.hpp"
#include "datasets/baskets/layout.hpp"
#include "datasets/baskets/lists.hpp"
#include "datasets/baskets/sample.hpp"
#include "datasets/text/fields.hpp"

namespace assay {
namespace {

class TableReader {
 public:
  TableReader(Lines& lines, const BasketLayout& layout)
      : lines_(lines), layout_(layout), builder_(lines.path()) {}

  Baskets read(const BasketOptions& options) {
    if (layout_.format == BasketFormat::baskets) read_lists(options.columns.empty());
    if (layout_.format == BasketFormat::onehot) read_onehot(options.format.has_value());
    if (layout_.format == BasketFormat::long_rows)
      read_long(options.format || !options.columns.empty());
    std::string how = describe(layout_);
    if (missing_ > 0) how += fmt::format("; NA without quotes read as blank: {}", missing_);
    if (itemless_ > 0) how += fmt::format("; rows with a blank item: {}", itemless_);
    if (quantities_ > 0)
      how += fmt::format("; quantities read as present if above 0: {}", quantities_);
    return builder_.finish(how);
  }

 private:
  /// Puts the next row of data in `row_`. False at the end.
  bool next_row() {
    record_.clear();
    for (; const std::optional<u64> line = read_record(lines_, record_); record_.clear()) {
      row_.line = *line;
      if (row_.line <= layout_.header_line) continue;
      if (!is_table_comment(record_, layout_.delimiter, layout_.maybe_fimi)) {
        if (!split(record_, layout_.delimiter, row_.fields)) {
          fail(Exit::usage, "{}, line {}: a quote is never closed", lines_.path(), row_.line);
        }
        missing_ += clear_missing(row_.fields);
        if (layout_.format == BasketFormat::onehot || row_.filled() > 0) return true;
      }
      builder_.skip_line();
    }
    return false;
  }

  void require_width() {
    const size_t width = layout_.columns.size();
    Fields& fields = row_.fields;
    while (fields.size() > width && fields.back().empty()) fields.pop_back();
    const auto is_there = [&](size_t j) { return j < fields.size(); };
    if (fields.size() == width ||
        (fields.size() < width && std::ranges::all_of(layout_.used, is_there)))
      return;
    fail(Exit::usage, "{}, line {}: {} fields, where the table has {}", lines_.path(), row_.line,
         fields.size(), width);
  }

  /// Gives `take` the number of each item in `cell`, which is not blank.
  template <class Take>
  void take_items(std::string_view cell, Take take) {
    if (layout_.whole_numbers && cell.ends_with(".0")) cell = whole_number(cell).value_or(cell);
    if (cell.find('"') != std::string_view::npos) cell = unescaped_ = unescaped(cell);
    if (layout_.list_mark == 0) {
      take(builder_.item(cell, row_.line));
      return;
    }
    for (const std::string_view name : list_items(cell, layout_.list_mark))
      take(builder_.item(name, row_.line));
  }

  /// With `open_ended`, a row may be longer than any that the layout was found from.
  void read_lists(bool open_ended) {
    while (next_row()) {
      u32* const items = builder_.begin_basket(record_.size());
      size_t count = 0;
      for (size_t j = 0; j < row_.fields.size(); ++j) {
        const bool used =
            j < layout_.columns.size() ? layout_.columns[j].left_out.empty() : open_ended;
        if (used && !row_.fields[j].empty())
          take_items(row_.fields[j], [&](u32 item) { items[count++] = item; });
      }
      builder_.end_basket(count);
    }
  }

  /// `asked` says that the user chose this format, and so a cell may be a quantity.
  void read_onehot(bool asked) {
    const std::vector<size_t>& used = layout_.used;
    for (size_t i = 0; i < used.size(); ++i) {
      const Column& column = layout_.columns[used[i]];
      const bool nameless = layout_.header_line > 0 && !column.named;
      if (nameless || builder_.item(column.name, layout_.header_line) != i) {
        fail(Exit::usage,
             "{}, line {}, column {}: each item needs a name of its own; mend it, or leave the "
             "column out with --drop",
             lines_.path(), layout_.header_line, used[i] + 1);
      }
    }
    while (next_row()) {
      require_width();
      u32* const items = builder_.begin_basket(used.size());
      size_t count = 0;
      for (size_t i = 0; i < used.size(); ++i) {
        items[count] = static_cast<u32>(i);
        count += flag(used[i], asked) ? 1U : 0U;
      }
      builder_.end_basket(count);
    }
  }

  bool flag(size_t j, bool asked) {
    if (const std::optional<bool> value = parse_flag(row_.fields[j])) return *value;
    const std::optional<double> quantity = parse_number(row_.fields[j], '.');
    if (quantity && asked) {
      ++quantities_;
      return *quantity > 0;
    }
    fail(Exit::usage,
         "{}, line {}, column {} ({}): \"{}\" is not 0, 1, true, false, yes, no or blank; {}, "
         "leave the column out with --drop, or give another --format",
         lines_.path(), row_.line, j + 1, printable(layout_.columns[j].name),
         printable(row_.fields[j]),
         quantity ? "say --format onehot to read quantities above 0 as present" : "mend it");
  }

  /// The row's cells in all the used columns but the last, as one name.
  std::string_view order_key() {
    key_.clear();
    for (const size_t j : std::span(layout_.used).first(layout_.used.size() - 1)) {
      if (row_.fields[j].empty()) {
        fail(Exit::usage, "{}, line {}, column {}: the order is missing; give it on every row",
             lines_.path(), row_.line, j + 1);
      }
      if (layout_.used.size() == 2) return row_.fields[j];
      (key_ += row_.fields[j]) += '\0';
    }
    return key_;
  }

  /// `asked` says that the user chose this format.
  void read_long(bool asked) {
    Names orders;
    std::deque<std::pair<u32, u32>> pairs;
    size_t rows = 0;
    while (next_row()) {
      require_width();
      const u32 basket = orders.number(order_key());
      const std::string_view cell = row_.fields[layout_.used.back()];
      if (cell.empty()) {
        ++itemless_;
      } else {
        take_items(cell, [&](u32 item) { pairs.emplace_back(basket, item); });
      }
      if (++rows % 4096 == 0) {
        require_basket_entries(static_cast<double>(pairs.size() + orders.size()), lines_.path());
        require_memory(static_cast<double>(greater(rows, pairs.size()) * 3 * sizeof(u32)),
                       lines_.path());
      }
    }
    if (!asked && layout_.list_mark == 0 && rows > 1 && rows == orders.size()) {
      fail(Exit::usage,
           "{}: no order has two rows, so each basket would be one item; say --format long if so, "
           "or, if a cell lists several, give each item a row of its own",
           lines_.path());
    }
    group(std::move(pairs), orders.size());
  }

  /// A counting sort of (basket, item) pairs.
  void group(std::deque<std::pair<u32, u32>> pairs, size_t baskets) {
    std::vector<u32> ends(baskets + 1);
    for (const auto& pair : pairs) ++ends[pair.first + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    std::vector<u32> items(pairs.size());
    for (; !pairs.empty(); pairs.pop_front()) items[ends[pairs[0].first]++] = pairs[0].second;
    for (size_t basket = 0, begin = 0; basket < baskets; begin = ends[basket++]) {
      const size_t size = ends[basket] - begin;
      std::copy_n(items.data() + begin, size, builder_.begin_basket(size));
      builder_.end_basket(size);
    }
  }

  Lines& lines_;
  const BasketLayout& layout_;
  BasketBuilder builder_;
  std::string record_;
  SampleRow row_;
  std::string unescaped_;
  std::string key_;
  size_t missing_ = 0;
  size_t itemless_ = 0;
  size_t quantities_ = 0;
};

}  // namespace

Baskets read_baskets(const std::string& path, const BasketOptions& options) {
  Lines lines(path);
  BasketLayout layout = detect_basket_layout(sample_records(lines), options, path);
  const bool guessed = !options.format && !options.delimiter;
  Baskets baskets = layout.format == BasketFormat::fimi
                        ? read_fimi(lines, layout.header_line + 1, guessed)
                        : TableReader(lines, layout).read(options);
  baskets.notes.insert(baskets.notes.end(), layout.notes.begin(), layout.notes.end());
  for (Column& column : layout.columns) {
    if (!column.named) column.name = "column " + column.name;
  }
  note_left_out(layout.columns, baskets.notes);
  return baskets;
}

}  // namespace assay
