#include "datasets/base/hash.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <vector>

#include "datasets/base/shares.hpp"

namespace assay {

std::string hash_of(std::initializer_list<std::span<const std::byte>> parts, const Ranks& ranks) {
  constexpr size_t piece = size_t{4} << 20;
  std::vector<u64> hashes;
  for (const auto share : parts) {
    const Seams seams = find_seams(ranks, share, piece);
    const auto part = share.subspan(seams.head);
    std::vector<u64> own(ceil_div(part.size(), piece));
#pragma omp parallel for if (own.size() > 1)
    for (size_t i = 0; i < own.size(); ++i) {
      auto bytes = part.subspan(i * piece, std::min(piece, part.size() - (i * piece)));
      std::vector<std::byte> joined;
      if (bytes.size() < piece && !seams.tail.empty()) {
        joined.assign(bytes.begin(), bytes.end());
        joined.append_range(seams.tail);
        bytes = joined;
      }
      own[i] = XXH3_64bits(bytes.data(), bytes.size());
    }
    for (const u64 hash : ranks.gather<u64>(own)) hashes.push_back(hash);
  }
  return fmt::format("{:016x}", XXH3_64bits(hashes.data(), hashes.size() * sizeof(u64)));
}

}  // namespace assay
