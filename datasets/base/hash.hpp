#pragma once

#include <initializer_list>
#include <span>
#include <string>

#include "datasets/base/ranks.hpp"

namespace assay {

/// 16 hex digits: XXH3 of the XXH3s of each part's 4 MiB pieces, which are hashed in parallel. Each
/// part is this rank's share of a whole, and the hash is the same however that is shared.
std::string hash_of(std::initializer_list<std::span<const std::byte>> parts,
                    const Ranks& ranks = alone);

}  // namespace assay
