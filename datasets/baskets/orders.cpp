// Each run of rows with the same order is stored as a basket, and an order's runs are then joined.
#include "datasets/baskets/orders.hpp"

#include <numeric>

#include "datasets/base/fail.hpp"
#include "datasets/baskets/tables.hpp"
#include "datasets/io/growing_memory.hpp"

namespace assay {
namespace {

struct Orders {
  Names names;
  GrowingMemory of_run;  ///< A u32 for each run.
  size_t rows = 0;
};

class OrderParser final : public TableParser {
 public:
  OrderParser(BasketBuilder& builder, const BasketLayout& layout, Orders& orders)
      : TableParser(builder, layout), store_(builder.store), orders_(orders) {}

  void parse(const TextBlock& block) override {
    TableParser::parse(block);
    end_run();
  }

  void commit(const TextBlock& block) override {
    TableParser::commit(block);
    size_t begin = 0;
    numbers_.clear();
    for (const size_t end : key_ends_) {
      numbers_.push_back(orders_.names.number(std::string_view(keys_).substr(begin, end - begin)));
      begin = end;
    }
    orders_.of_run.append(std::span(numbers_));
    orders_.rows += std::exchange(rows_, 0);
    keys_.clear();
    key_ends_.clear();
    // Joining the runs takes a second copy.
    require_memory_for_file(2 * store_.bytes(), block.part, path());
    require_memory_for_file((2 * store_.bytes()) + orders_.names.peak_bytes(), 0, path());
  }

 private:
  void take_row(size_t bytes) override {
    require_width();
    const std::string_view key = order_key();
    const std::string_view cell = row_.fields[layout_.used.back()];
    if (cell.empty() && is_total_label(key)) {
      ++oddities_.totals;
      return;
    }
    ++rows_;
    if (key != std::string_view(keys_).substr(key_ends_.empty() ? 0 : key_ends_.back())) {
      end_run();
      keys_ += key;
    }
    if (cell.empty()) {
      ++oddities_.itemless;
      return;
    }
    u32* const items = begin_basket(run_size_ + bytes);
    run_size_ = static_cast<size_t>(take_items(cell, items + run_size_) - items);
  }

  void end_run() {
    if (keys_.size() == (key_ends_.empty() ? 0 : key_ends_.back())) return;
    key_ends_.push_back(keys_.size());
    end_basket(std::exchange(run_size_, 0));
  }

  /// The row's cells in all the used columns but the last, as one name. It is never empty.
  std::string_view order_key() {
    key_.clear();
    for (const size_t j : std::span(layout_.used).first(layout_.used.size() - 1)) {
      if (row_.fields[j].empty()) {
        fail(Exit::usage, "{}, line {}, column {}: the order is missing; give it on every row",
             path(), row_.line, j + 1);
      }
      if (layout_.used.size() == 2) return row_.fields[j];
      (key_ += row_.fields[j]) += '\0';
    }
    return key_;
  }

  const BasketStore& store_;
  Orders& orders_;
  std::string key_;
  std::string keys_;  ///< Of the block's runs, and then of the open one.
  std::vector<size_t> key_ends_;
  std::vector<u32> numbers_;
  size_t run_size_ = 0;
  size_t rows_ = 0;
};

/// A counting sort, by order, of the runs that `builder` holds.
void join_runs(BasketBuilder& builder, std::span<const u32> order_of_run, size_t orders) {
  std::vector<u32> ends(orders + 1);
  std::vector<u32> items;
  {
    const Baskets runs = std::exchange(builder.store, BasketStore(builder.path)).finish();
    const std::span<const u32> starts = runs.starts.as<u32>();
    const std::span<const u32> given = runs.items.as<u32>();
    for (size_t i = 0; i < runs.n; ++i) ends[order_of_run[i] + 1] += starts[i + 1] - starts[i];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    items.resize(given.size());
    for (size_t i = 0; i < runs.n; ++i) {
      u32& end = ends[order_of_run[i]];
      for (u32 at = starts[i]; at < starts[i + 1]; ++at) items[end++] = given[at];
    }
  }
  RepeatFilter filter;
  filter.allow_items(builder.names.size());
  BasketBlock block;
  for (size_t order = 0, begin = 0; order < orders; begin = ends[order++]) {
    const size_t size = ends[order] - begin;
    std::copy_n(items.data() + begin, size, block.room(size));
    builder.oddities.repeats += filter.end_basket(block, size);
    if (block.used + block.sizes.size() >= size_t{1} << 15) builder.store.take(block);
  }
  builder.store.take(block);
}

}  // namespace

void read_orders(TextFile& file, const BasketLayout& layout, bool asked, BasketBuilder& builder) {
  Orders orders{{}, GrowingMemory(file.name())};
  parse_blocks(file, [&] { return std::make_unique<OrderParser>(builder, layout, orders); });
  const size_t count = std::exchange(orders.names, {}).size();
  if (!asked && layout.list_mark == 0 && orders.rows > 1 && orders.rows == count) {
    fail(Exit::usage,
         "{}: no order has two rows, so each basket would be one item; say --format long if so, "
         "or, if a cell lists several, give each item a row of its own",
         file.name());
  }
  join_runs(builder, orders.of_run.map().as<u32>(), count);
}

}  // namespace assay
