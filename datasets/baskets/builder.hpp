// Gathers a file's baskets from the threads that parse it.
#pragma once

#include "datasets/baskets/names.hpp"
#include "datasets/baskets/store.hpp"
#include "datasets/text/parse_blocks.hpp"

namespace assay {

/// What the user is told was left out or interpreted.
struct Oddities {
  size_t skipped = 0;  ///< Comments and empty rows.
  size_t repeats = 0;
  size_t missing = 0;
  size_t itemless = 0;
  size_t quantities = 0;
  size_t totals = 0;
};

/// Takes the repeats out of baskets.
class RepeatFilter {
 public:
  [[nodiscard]] size_t items() const { return last_seen_.size(); }
  void allow_items(size_t count) { last_seen_.resize(count); }

  /// Ends a basket of the `count` items written in `block`'s room, and returns how many repeated.
  size_t end_basket(BasketBlock& block, size_t count);

 private:
  std::vector<u32> last_seen_;  ///< For each item, the last basket that held it, from 1.
  u32 basket_ = 0;
};

/// The baskets so far. Items are numbered in the order in which they first appear in the file.
struct BasketBuilder {
  explicit BasketBuilder(const std::string& file) : path(file), store(file) {}

  /// Refuses a file with no baskets. The first note gives the counts and then `how` it was read.
  Baskets finish(std::string_view how);

  std::string path;
  Names names;
  BasketStore store;
  Oddities oddities;
};

/// Numbers items in its own way, so that threads share nothing until `commit` translates them.
class BasketParser : public BlockParser {
 public:
  explicit BasketParser(BasketBuilder& builder) : builder_(builder) {}

  void commit(const TextBlock& block) override;

 protected:
  /// The number of the item called `name`, which is on `line`.
  u32 item(std::string_view name, u64 line);
  /// Where to write the next basket's items, `most` at most.
  u32* begin_basket(size_t most) { return block_.room(most); }
  /// Takes the `count` items written there, without their repeats.
  void end_basket(size_t count) { oddities_.repeats += filter_.end_basket(block_, count); }

  [[nodiscard]] const std::string& path() const { return builder_.path; }

  Oddities oddities_;

 private:
  BasketBuilder& builder_;
  Names names_;
  std::vector<u32> shared_numbers_;  ///< The builder's, for each of `names_`.
  RepeatFilter filter_;
  BasketBlock block_;
};

}  // namespace assay
