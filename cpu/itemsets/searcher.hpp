// One thread's depth-first search.
#pragma once

#include "algorithms/itemsets/mining.hpp"
#include "cpu/itemsets/bitmaps.hpp"
#include "cpu/itemsets/cube.hpp"
#include "cpu/itemsets/lists.hpp"

namespace assay::itemsets {

/// `Team` says when a thread is idle, takes nodes to share, and says when to give up.
template <class Team>
class Searcher {
 public:
  Searcher(Run& run, const Root& root, Team& team)
      : findings(run),
        run_(&run),
        query_(run.input),
        facts_(run.input.facts),
        team_(&team),
        cubes_(!run.listing()),
        path_(root.path.size() + root.items.size()),
        found_(root.items.size() + (4 * long_lanes)),
        lists_(root.items.size()),
        cube_(run.input) {}

  Findings findings;

  void start_from(std::span<const u32> path) { std::ranges::copy(path, path_.begin()); }

  /// Counts what it can of `node` in one go, if that is `its_job`, and returns the first tail that
  /// is left.
  u32 shortcut(const Node& node, bool its_job = true) {
    const u32 k = cubes_ ? cube_.tails_for(node) : 0;
    if (k > 0 && its_job) cube_.count(node, k, path_.data(), findings);
    return k;
  }

  /// Finds every set below `node` that has `tail` as its last tail.
  // NOLINTNEXTLINE(misc-no-recursion): each level has fewer baskets and fewer columns
  void expand(const Node& node, u32 tail, size_t depth = 0) {
    Counted* const kept = found_.data();
    const u32 end = query_.kind == Kind::all ? tail : node.width;
    const Counted* const last = node.words > 0
                                    ? bitmaps_.count(node, tail, end, query_.min_count, kept)
                                    : lists_.count(node, tail, end, query_.min_count, kept);
    const u32 support = node.columns[tail].support;
    Stem stem = with(node.stem, node.columns[tail].item);
    u32 width = 0;
    u32 tails = 0;
    for (const Counted* at = kept; at != last; ++at) {
      if (support_in(*at) < support) {
        tails += column_in(*at) < tail ? 1 : 0;
        kept[width++] = *at;
      } else if (column_in(*at) < tail) {
        const u32 item = node.columns[column_in(*at)].item;
        u32& entry = path_[stem.path_size()];
        entry = stem.add_perfect(item, facts_[item], query_.kind);
      } else {
        return;  // No set here or below is closed.
      }
    }
    if (stem.wanted(query_, width > 0)) findings.add(stem, path_.data(), support);
    if (tails == 0 || stem.length >= query_.max_length) return;
    if (stem.ends_in(query_, tails)) {
      for (const Counted leaf : std::span(kept, tails)) {
        findings.add(with(stem, node.columns[column_in(leaf)].item), path_.data(),
                     support_in(leaf));
      }
      return;
    }
    if (depth == nodes_.size()) nodes_.push_back(std::make_unique<Node>());
    Node& child = *nodes_[depth];
    child.stem = stem;
    child.support = support;
    child.tails = tails;
    child.width = width;
    project(node, kept, child);
    search(depth);
  }

 private:
  /// Also puts `item` in the path.
  Stem with(Stem stem, u32 item) {
    u32& entry = path_[stem.path_size()];
    entry = stem.add(item, facts_[item]);
    return stem;
  }

  void project(const Node& node, Counted* kept, Node& child) {
    size_t volume = 0;
    for (u32 j = 0; j < child.width && node.words == 0; ++j) volume += support_in(kept[j]);
    const bool as_bitmaps = node.words > 0 || child.suits_bitmaps(volume, query_.kind);
    // Rare tails last: they are then taken with the most others, which are often perfect for them.
    if (as_bitmaps && child.tails > 3) std::sort(kept, kept + child.tails, std::greater());
    Node::Column* columns = child.columns.room(child.width);
    for (u32 j = 0; j < child.width; ++j) {
      columns[j] = {node.columns[column_in(kept[j])].item, support_in(kept[j])};
    }
    if (node.words > 0) {
      bitmaps_.project(kept, child);
    } else {
      lists_.project(kept, child, as_bitmaps, volume, query_.kind);
    }
  }

  // NOLINTNEXTLINE(misc-no-recursion)
  void search(size_t depth) {
    const Node& node = *nodes_[depth];
    const u32 first = shortcut(node);
    for (u32 end = node.tails; end > first; --end) {
      if (end > first + 1 && size_t{end} * (node.words + 64) > 800) {  // Enough work to matter.
        if (team_->stopped()) return;
        run_->check_limit(findings.tally);
        if (++steps_ % 256 == 0) ++run_->progress.done;
        if (team_->has_idle_thread()) {
          team_->share(std::exchange(nodes_[depth], std::make_unique<Node>()), path_.data(), first,
                       end);
          return;
        }
      }
      expand(node, end - 1, depth + 1);
    }
  }

  Run* run_;
  Query query_;
  const Item* facts_;
  Team* team_;
  bool cubes_;
  u32 steps_ = 0;
  std::vector<u32> path_;
  std::vector<Counted> found_;
  std::vector<std::unique_ptr<Node>> nodes_;  ///< By depth; each keeps its memory for the next.
  BitmapProjector bitmaps_;
  ListProjector lists_;
  Cube cube_;
};

}  // namespace assay::itemsets
