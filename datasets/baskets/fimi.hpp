#pragma once

#include "datasets/baskets/baskets.hpp"
#include "datasets/text/lines.hpp"

namespace assay {

/// Whether `line` starts with #, % or @.
bool is_fimi_comment(std::string_view line);

/// Reads a basket of blank-separated names from each line, from `first_line` on.
Baskets read_fimi(Lines& lines, u64 first_line);

}  // namespace assay
