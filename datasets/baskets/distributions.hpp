// Distributions made of exactly rounded arithmetic alone, so they are the same on every machine.
#pragma once

#include <vector>

#include "datasets/base/portable.hpp"

namespace assay {

/// Exponential with mean 1, from `unit`, which is uniform on [0, 1).
double exponential(double unit);

/// Draws an index with a chance in proportion to its weight, by Walker's alias method.
class WeightedChoice {
 public:
  explicit WeightedChoice(std::vector<double> weights);

  [[nodiscard]] u32 operator()(u64 bits) const {
    const u128 scaled = static_cast<u128>(bits) * cells_.size();
    const auto index = static_cast<u32>(scaled >> 64);
    const Cell cell = cells_[index];
    const u32 moves = static_cast<u32>(scaled >> 32) < cell.stay ? 0 : ~u32{0};
    return index ^ ((index ^ cell.alias) & moves);
  }

 private:
  struct Cell {
    u32 stay;  ///< The chance, in 2^32, that the cell's own index is drawn.
    u32 alias;
  };
  std::vector<Cell> cells_;
};

/// Sizes that are 1 plus a Poisson variable, with the given `mean`; those above `most` become it.
WeightedChoice poisson_sizes(size_t mean, size_t most);

}  // namespace assay
