#pragma once

#include <optional>

#include "gpu/conveyor.cuh"
#include "gpu/itemsets/baskets.cuh"

namespace assay::itemsets {

/// The raw baskets. They stay on the card if they leave half of it to the search, and else cross
/// the bus for each pass over them.
class BasketSource {
 public:
  BasketSource(const Input& input, gpu::Stager& stager) : input_(input), stager_(&stager) {
    const size_t left = gpu::memory_left();
    if (bytes_of(0, input.n) <= left / 2) {
      starts_ = gpu::Buffer<u32>(input.n + size_t{1});
      entries_ = gpu::Buffer<u32>(input.entry_count());
      return;
    }
    const size_t wanted = lesser(left / 32, size_t{32} << 20);
    size_t largest = 0;
    for (size_t first = 0, end = 0; first < input.n; first = end) {
      // A chunk has one basket at least, however long.
      const auto ends = std::span(input.starts, input.n + size_t{1}).subspan(first + 2);
      const auto fits = [&](const u32& start) {
        return bytes_of(first, static_cast<size_t>(&start - input.starts)) <= wanted;
      };
      end =
          first + 1 +
          static_cast<size_t>(std::partition_point(ends.begin(), ends.end(), fits) - ends.begin());
      chunks_.push_back({std::as_bytes(std::span(input.starts + first, input.starts + end + 1)),
                         std::as_bytes(std::span(input.entries + input.starts[first],
                                                 input.entries + input.starts[end]))});
      largest = greater(largest, bytes_of(first, end));
    }
    conveyor_.emplace(stager, largest + gpu::Conveyor::alignment);
  }

  [[nodiscard]] bool streams() const { return conveyor_.has_value(); }
  /// The bytes streamed since this was last called.
  size_t take_count() { return conveyor_ ? conveyor_->take_count() : 0; }

  void upload() {
    stager_->upload(starts_, input_.starts);
    stager_->upload(entries_, input_.entries);
  }

  /// Calls `enqueue` on runs of the baskets that make up all of them.
  void pass(const u32* column_of, const std::function<void(const RawBaskets&)>& enqueue) {
    if (!conveyor_) {
      enqueue({starts_.data(), entries_.data(), column_of, input_.n,
               static_cast<u32>(entries_.size())});
      return;
    }
    conveyor_->pass(chunks_, [&](size_t c, std::array<const char*, 2> runs) {
      const auto* starts = reinterpret_cast<const u32*>(chunks_[c][0].data());
      const auto n = static_cast<u32>((chunks_[c][0].size() / sizeof(u32)) - 1);
      enqueue({reinterpret_cast<const u32*>(runs[0]), reinterpret_cast<const u32*>(runs[1]),
               column_of, n, starts[n] - starts[0], static_cast<u32>(starts - input_.starts),
               starts[0]});
    });
  }

 private:
  [[nodiscard]] size_t bytes_of(size_t first, size_t end) const {
    return (end - first + 1 + (input_.starts[end] - input_.starts[first])) * sizeof(u32);
  }

  Input input_;
  gpu::Stager* stager_;
  gpu::Buffer<u32> starts_;
  gpu::Buffer<u32> entries_;
  std::vector<gpu::Conveyor::Chunk> chunks_;
  std::optional<gpu::Conveyor> conveyor_;
};

}  // namespace assay::itemsets
