#pragma once

#include <optional>

#include "datasets/baskets/baskets.hpp"

namespace assay {

/// What is not given is worked out from the file.
struct BasketOptions {
  std::optional<std::string> format;  ///< fimi, baskets, long or onehot.
  std::optional<char> delimiter;
  std::optional<bool> header;
  std::vector<std::string> columns;  ///< long: the basket's, then the item's; else the items.
  std::vector<std::string> drop;
};

/// At least one basket. "-" is standard input.
Baskets read_baskets(const std::string& path, const BasketOptions& options);

}  // namespace assay
