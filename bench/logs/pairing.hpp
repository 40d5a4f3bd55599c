#pragma once

#include "bench/logs/log.hpp"

namespace assay::explain {

/// By a recipe of each log, the sources that the two compile so, as the first names them.
using Pairing = std::map<std::pair<size_t, size_t>, Words>;

/// Pairs sources by the longest common end of their paths, whatever their extensions.
Pairing pair_sources(const Log& a, const Log& b);

/// By recipe, the sources that it compiles.
std::map<size_t, Words> sources_by_recipe(const Log& log);

}  // namespace assay::explain
