// Signs that a file with no evident header is something other than a basket on each line.
#pragma once

#include "datasets/baskets/sample.hpp"

namespace assay {

/// Refuses `rows` if they could as well be another format, naming the option that settles it.
void refuse_other_formats(SampleRows rows, char delimiter, const std::string& path);

/// Refuses `rows` if the first could as well be a header.
void refuse_possible_header(SampleRows rows, char delimiter, const std::string& path);

/// Whether the first `count` rows stand apart from the rest, as titles would.
bool stand_apart(SampleRows rows, size_t count);

/// Whether the first column counts up as the numbers of baskets would.
bool starts_with_labels(SampleRows rows);

/// Whether `rows` are a number that repeats and a word, as orders and their items are.
bool is_bare_long(SampleRows rows);

}  // namespace assay
