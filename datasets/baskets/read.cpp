#include "datasets/baskets/read.hpp"

#include "datasets/baskets/fimi.hpp"
#include "datasets/baskets/orders.hpp"
#include "datasets/baskets/tables.hpp"

namespace assay {

Baskets read_baskets(const std::string& path, const BasketOptions& options) {
  TextFile file{InputFile(path)};
  BasketLayout layout = detect_basket_layout(file.sample(), options, file.name());
  BasketBuilder builder(file.name());
  switch (layout.format) {
    case BasketFormat::fimi:
      read_fimi(file, layout.header_line, !options.format && !options.delimiter, builder);
      break;
    case BasketFormat::baskets:
      read_lists(file, layout, options.columns.empty(), builder);
      break;
    case BasketFormat::long_rows:
      read_orders(file, layout, options.format || !options.columns.empty(), builder);
      break;
    case BasketFormat::onehot:
      read_onehot(file, layout, options.format.has_value(), builder);
      break;
  }
  Baskets baskets = builder.finish(describe(layout));
  baskets.notes.append_range(layout.notes);
  for (Column& column : layout.columns) {
    if (!column.named) column.name = "column " + column.name;
  }
  note_left_out(layout.columns, baskets.notes);
  return baskets;
}

}  // namespace assay
