#pragma once

#include <initializer_list>
#include <span>
#include <string>

namespace assay {

/// 16 hex digits: XXH3 of the XXH3s of each part's 4 MiB pieces, which are hashed in parallel.
std::string hash_of(std::initializer_list<std::span<const std::byte>> parts);

}  // namespace assay
