#pragma once

#include "datasets/baskets/baskets.hpp"
#include "datasets/text/lines.hpp"

namespace assay {

/// Whether `line` starts with #, % or @.
bool is_fimi_comment(std::string_view line);

/// Reads a basket of blank-separated names from each line, from `first_line` on. If the format is
/// only `guessed`, refuses a name with a delimiter in it.
Baskets read_fimi(Lines& lines, u64 first_line, bool guessed);

}  // namespace assay
