#pragma once

#include "datasets/baskets/names.hpp"
#include "datasets/baskets/store.hpp"

namespace assay {

/// Gathers the baskets of a file, one after another.
class BasketBuilder {
 public:
  explicit BasketBuilder(const std::string& path) : path_(path), store_(path) {}

  /// The number of the item called `name`, which is on `line`.
  u32 item(std::string_view name, u64 line);

  /// Where to write the next basket's items, `most` at most.
  u32* begin_basket(size_t most) { return block_.room(most); }
  /// Takes the `count` items written there, without their repeats.
  void end_basket(size_t count);

  /// Refuses a file with no baskets. The first note gives the counts and then `how` it was read.
  Baskets finish(std::string_view how);

  /// Counts a comment or an empty row, for the notes.
  void skip_line() { ++skipped_; }

 private:
  std::string path_;
  Names names_;
  BasketStore store_;
  BasketBlock block_;
  std::vector<u32> last_seen_;  ///< For each item, the last basket that held it, from 1.
  u32 basket_ = 0;
  size_t repeats_ = 0;
  size_t skipped_ = 0;
};

}  // namespace assay
