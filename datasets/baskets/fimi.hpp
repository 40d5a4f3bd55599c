#pragma once

#include "datasets/baskets/builder.hpp"

namespace assay {

/// Whether `line` starts with #, % or @.
bool is_fimi_comment(std::string_view line);

/// Reads a basket of blank-separated names from each line, after `header_line`. If the format is
/// only `guessed`, refuses a name with a delimiter in it.
void read_fimi(TextFile& file, u64 header_line, bool guessed, BasketBuilder& builder);

}  // namespace assay
