// What to say of a name that is not one of those known.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace assay {

using Names = std::vector<std::string>;

/// The end of a message, as in "; did you mean kmeans?"; empty if nothing `known` is near.
std::string suggestion(std::string_view given, const Names& known);

/// Refuses a value of `--option` that is not `allowed`.
void require_one_of(std::string_view option, std::string_view given, const Names& allowed);

}  // namespace assay
