// From a time to a rate, and to a share of the ceiling that bounds it.
#pragma once

#include "algorithms/algorithm.hpp"

namespace assay {

/// Whether `seconds` is too short to be true, for data that no cache can hold.
bool beats_the_memory(const Effort& effort, double seconds, size_t cache_bytes,
                      double rated_bandwidth);

/// A row's `rate`. Its `needs` has the rates that it asks of each ceiling that could bound it.
Json describe_rate(const Effort& effort, double seconds, size_t cache_bytes);

/// The `rate` of a row that sent `bytes` to the card as it computed.
Json describe_streaming(double bytes, double seconds);

/// Adds `bound` and `share` to a rate, if any of `ceilings` has a meaning for it.
void add_share(Json& rate, const Json& ceilings);

}  // namespace assay
