#include "datasets/base/shares.hpp"

namespace assay {
namespace {

const Ranks* current_ranks = &alone;

}  // namespace

const Ranks& job_ranks() { return *current_ranks; }
void use_ranks(const Ranks& ranks) { current_ranks = &ranks; }

Seams find_seams(const Ranks& ranks, std::span<const std::byte> own, size_t unit) {
  Seams seams;
  size_t earlier_heads = 0;  // Up to this rank's own.
  const std::vector<size_t> sizes = ranks.each(own.size());
  for (size_t rank = 0; rank < ranks.count; ++rank) {
    const size_t head = lesser(sizes[rank], round_up(seams.whole, unit) - seams.whole);
    if (rank <= ranks.index) {
      seams.begin = seams.whole + head;
      seams.head = head;
      earlier_heads += head;
    }
    seams.whole += sizes[rank];
  }
  const std::vector<std::byte> heads = ranks.gather_bytes(own.first(seams.head));
  if (seams.head == own.size()) return seams;
  const size_t end = seams.begin + (own.size() - seams.head);
  const auto tail =
      std::span(heads).subspan(earlier_heads, lesser(round_up(end, unit), seams.whole) - end);
  seams.tail.assign(tail.begin(), tail.end());
  return seams;
}

void funnel(const Ranks& ranks, std::span<const std::byte> own,
            const std::function<void(std::span<const std::byte>)>& sink) {
  constexpr size_t piece = size_t{4} << 20;
  if (ranks.index == 0) sink(own);
  const std::vector<size_t> sizes = ranks.each(own.size());
  for (size_t rank = 1; rank < ranks.count; ++rank) {
    for (size_t at = 0; at < sizes[rank]; at += piece) {
      const std::vector<std::byte> bytes = ranks.gather_bytes(
          rank == ranks.index ? own.subspan(at, lesser(piece, own.size() - at)) : own.first(0));
      if (ranks.index == 0) sink(bytes);
    }
  }
}

}  // namespace assay
