#pragma once

#include "datasets/baskets/baskets.hpp"

namespace assay {

/// The Quest model of Agrawal and Srikant: baskets are filled from a pool of overlapping patterns.
struct QuestModel {
  size_t n = 0;
  size_t items = 0;
  size_t basket_size = 0;   ///< The mean.
  size_t pattern_size = 0;  ///< The mean.
  size_t patterns = 0;
};

/// The same bytes on any machine and thread count; a larger `n` only adds baskets. Items are named
/// by their numbers, from 0.
Baskets quest_baskets(const QuestModel& model, u64 seed);

}  // namespace assay
