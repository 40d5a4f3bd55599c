#include "datasets/base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "datasets/base/portable.hpp"

namespace assay {

std::string hash_of(std::initializer_list<std::span<const std::byte>> parts) {
  constexpr size_t piece = size_t{4} << 20;
  std::vector<u64> hashes;
  for (const auto part : parts) {
    const size_t first = hashes.size();
    const size_t pieces = ceil_div(part.size(), piece);
    hashes.resize(first + pieces);
#pragma omp parallel for if (pieces > 1)
    for (size_t i = 0; i < pieces; ++i) {
      hashes[first + i] = XXH3_64bits(&part[i * piece], std::min(piece, part.size() - (i * piece)));
    }
  }
  return fmt::format("{:016x}", XXH3_64bits(hashes.data(), hashes.size() * sizeof(u64)));
}

}  // namespace assay
