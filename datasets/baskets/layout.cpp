#include "datasets/baskets/layout.hpp"

#include "datasets/baskets/column_roles.hpp"
#include "datasets/baskets/doubts.hpp"
#include "datasets/baskets/headers.hpp"
#include "datasets/text/refusals.hpp"

namespace assay {
namespace {

using enum BasketFormat;
constexpr size_t spaced_sample = 200;
constexpr std::array<std::string_view, 4> format_names{"fimi", "baskets", "long", "onehot"};

std::optional<BasketFormat> format_named(const std::optional<std::string>& name) {
  if (!name) return std::nullopt;
  const auto* const found = std::ranges::find(format_names, *name);
  if (found == format_names.end()) {
    fail(Exit::usage, "--format is fimi, baskets, long or onehot, not \"{}\"", printable(*name));
  }
  return static_cast<BasketFormat>(found - format_names.begin());
}

bool has_digit(std::string_view cell) {
  return cell.find_first_of("0123456789") != std::string::npos;
}

class Detector {
 public:
  Detector(std::span<const NumberedLine> sample, BasketOptions options, std::string path)
      : options_(std::move(options)),
        path_(std::move(path)),
        given_(format_named(options_.format)) {
    if (given_ == fimi && options_.delimiter.value_or(blanks) != blanks) {
      fail(Exit::usage,
           "--format fimi has blanks between items; with --delimiter, say --format baskets");
    }
    const auto is_arff = [](const NumberedLine& line) {
      return lowered(line.text.substr(0, 10)) == "@attribute";
    };
    if (!given_ && std::ranges::any_of(sample, is_arff)) {
      fail(Exit::usage, "{} is ARFF; save it as CSV, or say --format fimi to skip its @ lines",
           path_);
    }
    if (given_ == fimi) options_.delimiter = blanks;
    layout_.delimiter = options_.delimiter ? *options_.delimiter : find_delimiter(sample, path_);
    // Most such files are FIMI, which is read in little more time than a long sample is cut.
    if (layout_.delimiter == blanks) sample = sample.first(std::min(sample.size(), spaced_sample));
    layout_.maybe_fimi = given_.value_or(fimi) == fimi;
    all_rows_ = cut_rows(sample, layout_.delimiter, layout_.maybe_fimi);
    rows_ = all_rows_;
    quoted_ = std::ranges::any_of(sample, [](const NumberedLine& line) {
      return !is_table_comment(line.text, blanks, true) &&
             (line.text.starts_with('"') || line.text.contains(" \""));
    });
  }

  BasketLayout detect() {
    if (rows_.empty()) return without_rows();
    if (options_.header != false && layout_.delimiter != blanks) skip_titles();
    const std::optional<BasketFormat> evident =
        options_.header == false ? std::nullopt : format_by_header(rows_);
    const std::optional<BasketFormat> known = given_ ? given_ : evident;
    layout_.format = known ? *known : format_without_header();
    if (options_.header ? *options_.header : evident == layout_.format || has_header()) {
      layout_.header_line = rows_[0].line;
    }
    if (layout_.format == fimi && selects()) layout_.format = baskets;
    if (layout_.format != fimi) assign_columns(layout_, rows_, options_, path_);
    return layout_;
  }

 private:
  [[nodiscard]] bool selects() const { return !options_.columns.empty() || !options_.drop.empty(); }

  /// The sample is all comments, as it is when a FIMI file opens with a list of its items.
  [[nodiscard]] BasketLayout without_rows() const {
    if (layout_.delimiter != blanks || !layout_.maybe_fimi || selects()) {
      fail(Exit::usage, "{} has 0 baskets in its first lines", path_);
    }
    return layout_;
  }

  [[nodiscard]] std::optional<BasketFormat> format_by_header(SampleRows rows) const {
    const LongColumns named = long_columns(rows);
    const bool long_names = is_long_header(rows);
    if (long_names && named.certain && rows[0].filled() == 2) return long_rows;
    const bool flags_for_items =
        !long_names || all_in_column(rows.subspan(1), named.items[0], parse_flag);
    if (flags_for_items && is_onehot(rows, layout_.delimiter)) return onehot;
    if (long_names) return long_rows;
    if (layout_.delimiter != blanks && first_item_column(rows)) return baskets;
    if (repeats_orders(rows)) return long_rows;
    if (is_quantity_table(rows)) return onehot;
    return std::nullopt;
  }

  /// A title looks like a basket, so only a header or a gap gives it away.
  void skip_titles() {
    layout_.titles = count_titles();
    rows_ = rows_.subspan(layout_.titles);
  }

  [[nodiscard]] size_t count_titles() const {
    constexpr size_t most = 5;
    for (size_t i = 0; given_.value_or(long_rows) == long_rows && i <= most && i + 1 < rows_.size();
         ++i) {
      if (is_long_header(rows_.subspan(i))) return i;
    }
    size_t count = 0;
    while (count < rows_.size() && rows_[count].filled() == 1 && !rows_[count].fields[0].empty())
      ++count;
    if (count == 0 || count > most || count == rows_.size()) return 0;
    const bool table = (given_ == long_rows || given_ == onehot) && options_.header;
    if (!table && !format_by_header(rows_.subspan(count))) {
      if (!stand_apart(rows_, count)) return 0;
      if (!options_.header) ask_for_header(path_, rows_[0].line);
      --count;  // The last stands for the header.
    }
    return count;
  }

  BasketFormat format_without_header() {
    if (options_.columns.size() == 2) return long_rows;
    const bool spaced = layout_.delimiter == blanks;
    const SampleRows data = rows_.subspan(options_.header == true && rows_.size() > 1 ? 1 : 0);
    if (!spaced && !selects() && is_bare_long(data)) return long_rows;
    if (!selects() && options_.header != true && starts_with_labels(data)) {
      const char* const doubt =
          "each line starts with the next number; if that is no item, say --drop 1";
      if (!spaced) fail(Exit::usage, "{}: {}, or else --format baskets", path_, doubt);
      layout_.notes.emplace_back(doubt);
    } else if (!selects()) {
      refuse_other_formats(data, layout_.delimiter, path_);
    }
    return spaced && !quoted_ ? fimi : baskets;
  }

  /// For a first row that is not evidently the header of the chosen format.
  [[nodiscard]] bool has_header() const {
    const auto by_name = std::not_fn(is_numeric);
    if (layout_.format == onehot || std::ranges::any_of(options_.columns, by_name) ||
        std::ranges::any_of(options_.drop, by_name)) {
      if (layout_.format == onehot && rows_[0].fields.size() > 2 &&
          all_cells(rows_.first(1), parse_flag)) {
        ask_for_header(path_, rows_[0].line);
      }
      return true;
    }
    if (layout_.format == long_rows) return long_has_header();
    if (given_ != fimi) refuse_possible_header(rows_, layout_.delimiter, path_);
    return false;
  }

  [[nodiscard]] bool long_has_header() const {
    const Fields& top = rows_[0].fields;
    if (rows_.size() == 1 || first_row_recurs(rows_)) return false;
    for (size_t j = 0; j < top.size(); ++j) {
      if (!has_digit(top[j]) && all_in_column(rows_.subspan(1), j, has_digit)) return true;
    }
    if (std::ranges::none_of(top, has_digit)) ask_for_header(path_, rows_[0].line);
    return false;
  }

  BasketOptions options_;
  std::string path_;
  std::optional<BasketFormat> given_;
  std::vector<SampleRow> all_rows_;
  SampleRows rows_;  ///< Those after the titles.
  bool quoted_ = false;
  BasketLayout layout_;
};

}  // namespace

BasketLayout detect_basket_layout(std::span<const NumberedLine> sample,
                                  const BasketOptions& options, const std::string& path) {
  return Detector(sample, options, path).detect();
}

std::string describe(const BasketLayout& layout) {
  if (layout.format == fimi)
    return layout.header_line > 0 ? "format fimi, with a header" : "format fimi";
  std::string text = fmt::format(
      "format {}, {}-separated, {}", format_names.at(static_cast<size_t>(layout.format)),
      delimiter_name(layout.delimiter), layout.header_line > 0 ? "with a header" : "no header");
  if (layout.list_mark != 0) text += ", a list of items in each cell";
  if (layout.titles > 0) text += fmt::format(", title lines skipped: {}", layout.titles);
  return text;
}

}  // namespace assay
