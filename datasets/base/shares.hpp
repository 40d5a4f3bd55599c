// Bytes that are spread over the ranks, in order of rank.
#pragma once

#include <functional>

#include "datasets/base/ranks.hpp"

namespace assay {

/// Those of this process's job: `alone`, unless `use_ranks` gave others.
const Ranks& job_ranks();
void use_ranks(const Ranks& ranks);

/// What makes a rank's bytes begin and end at multiples of a unit: it drops its `head`, and takes
/// its `tail` from the ranks after it.
struct Seams {
  size_t begin = 0;  ///< Of what it then has, in the whole.
  size_t whole = 0;
  size_t head = 0;
  std::vector<std::byte> tail{};
};

Seams find_seams(const Ranks& ranks, std::span<const std::byte> own, size_t unit);

/// Gives the first rank's `sink` all the ranks' bytes in order, a few megabytes at a time.
void funnel(const Ranks& ranks, std::span<const std::byte> own,
            const std::function<void(std::span<const std::byte>)>& sink);

}  // namespace assay
