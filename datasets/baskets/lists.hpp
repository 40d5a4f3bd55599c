// Cells that hold a whole basket: "a,b", arules' "{a,b}" or Python's "['a', 'b']".
#pragma once

#include "datasets/baskets/sample.hpp"

namespace assay {

bool is_bracketed(std::string_view cell);

/// The items of a cell, without brackets or quotes.
Fields list_items(std::string_view cell, char mark);

/// Whether column `j` of `rows`, which may be none, holds lists in brackets.
bool has_bracketed_lists(SampleRows rows, size_t j);

/// What separates the items, if column `j` holds lists with no brackets; otherwise 0.
char bare_list_mark(SampleRows rows, size_t j);

}  // namespace assay
