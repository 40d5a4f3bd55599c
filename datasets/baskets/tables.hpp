// The three delimited formats.
#pragma once

#include "datasets/baskets/builder.hpp"
#include "datasets/baskets/layout.hpp"
#include "datasets/baskets/sample.hpp"

namespace assay {

/// Cuts a delimited file into rows, which each format makes into baskets in its own way.
class TableParser : public BasketParser {
 public:
  TableParser(BasketBuilder& builder, const BasketLayout& layout)
      : BasketParser(builder), layout_(layout) {}

  void parse(const TextBlock& block) override;

 protected:
  /// `row_` has a record of data, of `bytes` bytes.
  virtual void take_row(size_t bytes) = 0;

  void require_width();
  /// Writes the numbers of the items in `cell`, which is not blank, and returns their end.
  u32* take_items(std::string_view cell, u32* items);

  const BasketLayout& layout_;
  SampleRow row_;

 private:
  bool escapes_ = false;  ///< A cell of this block may need `unescaped`.
  std::string unescaped_;
};

/// With `open_ended`, a row may be longer than any that the layout was found from.
void read_lists(TextFile& file, const BasketLayout& layout, bool open_ended,
                BasketBuilder& builder);

/// `asked` says that the user chose this format, and so a cell may be a quantity.
void read_onehot(TextFile& file, const BasketLayout& layout, bool asked, BasketBuilder& builder);

}  // namespace assay
