// Frequent itemsets, plain: Apriori, with a few threads for each candidate.
#include <thrust/copy.h>

#include "algorithms/itemsets/apriori.hpp"
#include "gpu/thrust_system.cuh"

namespace assay {
namespace itemsets {
namespace {

using gpu::for_each_index, gpu::raw;

struct CountEntry {
  const u32* entries;
  u32* supports;

  ASSAY_SHARED void operator()(size_t at) const { gpu::atomic_add(supports[entries[at]], 1U); }
};

/// For each of the `parts` threads of each candidate.
struct CountPart {
  Bitmaps bitmaps;
  const u32* sets;
  size_t length;
  size_t parts;
  u32* supports;

  ASSAY_SHARED void operator()(size_t at) const {
    const size_t i = at / parts;
    gpu::atomic_add(supports[i], bitmaps.support(sets + (i * length), length, at % parts, parts));
  }
};

class Counter {
 public:
  Counter(const Input& input, const Job& job)
      : input_(input), device_(job), starts_(input.n + size_t{1}), entries_(input.entry_count()) {
    gpu::wait();
  }

  void upload() {
    thrust::copy_n(input_.starts, starts_.size(), starts_.begin());
    thrust::copy_n(input_.entries, entries_.size(), entries_.begin());
    gpu::wait();
  }
  [[nodiscard]] Platform platform() const { return device_.platform(); }

 protected:
  std::vector<u32> item_supports() {
    thrust::device_vector<u32> supports(input_.items);
    for_each_index(entries_.size(), CountEntry{raw(entries_), raw(supports)});
    return fetch(supports);
  }

  void build(const std::vector<u32>& column_of, size_t columns) {
    thrust::device_vector<u32> on_device = column_of;
    bits_.assign(columns * words(), 0);
    for_each_index(words(),
                   FillWord{raw(starts_), raw(entries_), raw(on_device), raw(bits_), input_.n});
  }

  std::vector<u32> count(const Level& level) {
    thrust::device_vector<u32> sets = level.sets;
    thrust::device_vector<u32> supports(level.size());
    const auto parts = lesser<size_t>(ceil_div(words(), 32), 256);
    for_each_index(level.size() * parts,
                   CountPart{{raw(bits_), words()}, raw(sets), level.length, parts, raw(supports)});
    return fetch(supports);
  }

 private:
  [[nodiscard]] size_t words() const { return ceil_div(input_.n, 64); }

  static std::vector<u32> fetch(const thrust::device_vector<u32>& values) {
    std::vector<u32> copy(values.size());
    thrust::copy(values.begin(), values.end(), copy.begin());
    return copy;
  }

  Input input_;
  gpu::Device device_;
  thrust::device_vector<u32> starts_;
  thrust::device_vector<u32> entries_;
  thrust::device_vector<u64> bits_;
};

}  // namespace
}  // namespace itemsets

std::unique_ptr<Cell> make_cell(const Job& job) {
  return std::make_unique<itemsets::Mining<itemsets::Apriori<itemsets::Counter>>>(job);
}

}  // namespace assay
