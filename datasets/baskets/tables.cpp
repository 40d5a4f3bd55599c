#include "datasets/baskets/tables.hpp"

#include "datasets/baskets/lists.hpp"
#include "datasets/text/refusals.hpp"

namespace assay {
namespace {

class ListParser final : public TableParser {
 public:
  ListParser(BasketBuilder& builder, const BasketLayout& layout, bool open_ended)
      : TableParser(builder, layout), open_ended_(open_ended) {}

 private:
  void take_row(size_t bytes) override {
    u32* const items = begin_basket(bytes);
    u32* end = items;
    for (size_t j = 0; j < row_.fields.size(); ++j) {
      const bool used =
          j < layout_.columns.size() ? layout_.columns[j].left_out.empty() : open_ended_;
      if (used && !row_.fields[j].empty()) end = take_items(row_.fields[j], end);
    }
    end_basket(static_cast<size_t>(end - items));
  }

  bool open_ended_;
};

class OnehotParser final : public TableParser {
 public:
  OnehotParser(BasketBuilder& builder, const BasketLayout& layout, bool asked)
      : TableParser(builder, layout), asked_(asked) {
    for (size_t i = 0; i < layout.used.size(); ++i) {
      const Column& column = layout.columns[layout.used[i]];
      const bool nameless = layout.header_line > 0 && !column.named;
      if (nameless || item(column.name, layout.header_line) != i) {
        fail(Exit::usage,
             "{}, line {}, column {}: each item needs a name of its own; mend it, or leave the "
             "column out with --drop",
             path(), layout.header_line, layout.used[i] + 1);
      }
    }
  }

 private:
  void take_row(size_t /*bytes*/) override {
    require_width();
    const std::span<const size_t> used = layout_.used;
    u32* const items = begin_basket(used.size());
    size_t count = 0;
    for (size_t i = 0; i < used.size(); ++i) {
      items[count] = static_cast<u32>(i);
      const std::string_view cell = row_.fields[used[i]];
      const bool digit = cell.size() == 1 && (cell[0] | 1) == '1';
      count += static_cast<size_t>(digit ? cell[0] == '1' : flag(used[i]));
    }
    end_basket(count);
  }

  bool flag(size_t j) {
    if (const std::optional<bool> value = parse_flag(row_.fields[j])) return *value;
    const std::optional<double> quantity = parse_number(row_.fields[j], '.');
    if (quantity && asked_) {
      ++oddities_.quantities;
      return *quantity > 0;
    }
    fail(Exit::usage,
         "{}, line {}, column {} ({}): \"{}\" is not 0, 1, true, false, yes, no or blank; {}, "
         "leave the column out with --drop, or give another --format",
         path(), row_.line, j + 1, printable(layout_.columns[j].name), printable(row_.fields[j]),
         quantity ? "say --format onehot to read quantities above 0 as present" : "mend it");
  }

  bool asked_;
};

}  // namespace

void TableParser::parse(const TextBlock& block) {
  escapes_ = block.quotes || block.text.contains(no_break);
  const bool may_have_missing = block.text.contains("NA");
  for_each_record(block, [&](std::string_view record, u64 line) {
    if (line <= layout_.header_line) return;
    row_.line = line;
    if (is_table_comment(record, layout_.delimiter, layout_.maybe_fimi)) {
      ++oddities_.skipped;
      return;
    }
    if (!split_in_block(record, layout_.delimiter, block.quotes, row_.fields)) {
      refuse_open_quote(path(), line);
    }
    if (may_have_missing) oddities_.missing += clear_missing(row_.fields);
    if (!layout_.blank_baskets && std::ranges::all_of(row_.fields, &std::string_view::empty)) {
      ++oddities_.skipped;
    } else {
      take_row(record.size());
    }
  });
}

void TableParser::require_width() {
  const size_t width = layout_.columns.size();
  Fields& fields = row_.fields;
  while (fields.size() > width && fields.back().empty()) fields.pop_back();
  if (fields.size() > width ||
      (fields.size() < width && std::ranges::max(layout_.used) >= fields.size())) {
    refuse_width(path(), row_.line, fields.size(), width);
  }
}

u32* TableParser::take_items(std::string_view cell, u32* items) {
  if (layout_.whole_numbers && cell.ends_with(".0")) cell = whole_number(cell).value_or(cell);
  const auto special = [](char c) { return c == '"' || c == '\r' || c == no_break[0]; };
  if (escapes_ && std::ranges::any_of(cell, special)) {
    cell = unescaped_ = unescaped(cell);
  }
  if (layout_.list_mark == 0) {
    *items++ = item(cell, row_.line);
    return items;
  }
  for (const std::string_view name : list_items(cell, layout_.list_mark)) {
    *items++ = item(name, row_.line);
  }
  return items;
}

void read_lists(TextFile& file, const BasketLayout& layout, bool open_ended,
                BasketBuilder& builder) {
  parse_blocks(file, [&] { return std::make_unique<ListParser>(builder, layout, open_ended); });
}

void read_onehot(TextFile& file, const BasketLayout& layout, bool asked, BasketBuilder& builder) {
  parse_blocks(file, [&] { return std::make_unique<OnehotParser>(builder, layout, asked); });
}

}  // namespace assay
