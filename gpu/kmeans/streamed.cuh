// Tuned k-means on more points than the card can hold. As many as fit stay there, and the rest
// cross the bus in each pass.
//
// The bus is the limit, so a round moves nothing but points over it. It makes the small copies and
// the sums afresh, and tells that a label has changed from a 64-bit hash of them all.
#pragma once

#include "datasets/base/random.hpp"
#include "gpu/conveyor.cuh"
#include "gpu/kmeans/card_state.cuh"

namespace assay::kmeans {

struct LabelHistory {
  Counter hash;
  Counter hash_before;
  u32 last_move;
};

static __global__ void hash_labels(const u32* labels, size_t count, size_t first,
                                   LabelHistory* history) {
  Counter sum = 0;
  for (size_t i = (size_t{blockIdx.x} * blockDim.x) + threadIdx.x; i < count;
       i += size_t{gridDim.x} * blockDim.x) {
    sum += mix(((first + i + 1) << 32) | labels[i]);
  }
  sum = gpu::sum_lanes<gpu::warp_size>(sum);
  if (gpu::lane_index() == 0) atomicAdd(&history->hash, sum);
}

static __global__ void close_round(LabelHistory* history, u32 round) {
  *history = {0, history->hash, history->hash != history->hash_before ? round : history->last_move};
}

template <class T>
class Streamed : public CardState<T> {
  using Base = CardState<T>;
  using Base::input, Base::stager, Base::sums, Base::inertia;

 public:
  Streamed(const Input<T>& problem, const Job& job)
      : Base(problem, job),
        chunk_rows_(choose_chunk_rows()),
        conveyor_(stager, chunk_rows_ * row_bytes()),
        assigner_(this->make_assigner(chunk_rows_)),
        labels_(chunk_rows_),
        no_labels_(chunk_rows_),
        history_(1),
        host_labels_(gpu::make_pinned<u32>(input.n)) {
    no_labels_.fill_bytes(0xff);
    gpu::require_memory(sums.reserve());
    // One chunk at least is sent, as the work on those that stay is enqueued between the others'.
    staying_ = lesser((gpu::memory_left() - sums.reserve()) / (chunk_rows_ * row_bytes()),
                      (input.n - 1) / chunk_rows_);
    points_ = gpu::Buffer<T>(staying_ * chunk_rows_ * input.dims);
    for (size_t first = staying_ * chunk_rows_; first < input.n; first += chunk_rows_) {
      const size_t values = lesser(chunk_rows_, input.n - first) * input.dims;
      chunks_.push_back({std::as_bytes(std::span(input.point(first), values))});
    }
    gpu::wait();
  }

  void upload() {
    stager.upload(points_, input.points);
    stager.upload(this->centroids, input.start);
  }

  void prepare() {
    conveyor_.take_count();
    history_.fill_bytes(0);
    this->prepare_with([&] { pass([](const Data<T>&, size_t) {}); });
  }

  void keep_next_labels() { keeping_ = true; }

  void step(u32 round) {
    sums.clear();
    const bool keep = std::exchange(keeping_, false);
    pass([&](const Data<T>& data, size_t first) {
      assigner_->assign(data, labels_.data());
      if (keep) keep_labels(first, data.n);
      sums.move(data, no_labels_.data(), labels_.data(), round);
      hash_labels<<<gpu::blocks_for(data.n, 4096), 256>>>(labels_.data(), data.n, first,
                                                          history_.data());
    });
    close_round<<<1, 1>>>(history_.data(), round);
    sums.take_means(this->data_at(nullptr, 0));
  }

  [[nodiscard]] u32 last_move() const {
    LabelHistory history{};
    history_.read(&history);
    return history.last_move;
  }

  double finish() {
    pass([&](const Data<T>& data, size_t first) {
      assigner_->assign(data, labels_.data());
      keep_labels(first, data.n);
      inertia.add(data, labels_.data());
    });
    streamed_bytes_ = conveyor_.take_count();
    return inertia.take(*this->ranks);
  }

  void fetch_labels(u32* out) const {
    gpu::wait();
    for_each_share(stager.threads(), input.n, [&](Range rows, size_t) {
      std::copy(host_labels_.get() + rows.begin, host_labels_.get() + rows.end, out + rows.begin);
    });
  }

  [[nodiscard]] Platform platform() const {
    Platform platform = this->device.platform(stager.threads());
    platform.streamed_bytes = streamed_bytes_;
    return platform;
  }

 private:
  [[nodiscard]] size_t row_bytes() const { return input.dims * sizeof(T); }

  /// The berths and the work on one chunk take under twelve chunks' bytes. Rows go in fours, so
  /// that each chunk is aligned.
  [[nodiscard]] size_t choose_chunk_rows() const {
    const size_t bytes = lesser(gpu::memory_left() / 16, size_t{64} << 20);
    return round_up(std::clamp<size_t>(bytes / row_bytes(), 1, input.n), 4);
  }

  /// Enqueues `work` on every chunk and its first row, after the assigner has taken it.
  template <class Work>
  void pass(Work work) {
    const auto take = [&](const T* points, size_t chunk) {
      const size_t first = chunk * chunk_rows_;
      const Data<T> data = this->data_at(points, lesser(chunk_rows_, input.n - first));
      assigner_->take_points(data, this->bit_range());
      work(data, first);
    };
    conveyor_.pass(chunks_, [&](size_t sent, std::array<const char*, 2> runs) {
      take(reinterpret_cast<const T*>(runs[0]), staying_ + sent);
      const auto [begin, end] = share(staying_, sent, chunks_.size());
      for (size_t c = begin; c < end; ++c) take(points_.data() + (c * chunk_rows_ * input.dims), c);
    });
  }

  void keep_labels(size_t first, size_t rows) {
    gpu::check(cudaMemcpyAsync(host_labels_.get() + first, labels_.data(), rows * sizeof(u32),
                               cudaMemcpyDeviceToHost));
  }

  size_t chunk_rows_;
  gpu::Conveyor conveyor_;
  std::unique_ptr<Assigner<T>> assigner_;
  gpu::Buffer<u32> labels_;
  gpu::Buffer<u32> no_labels_;
  gpu::Buffer<LabelHistory> history_;
  gpu::Pinned<u32> host_labels_;
  bool keeping_ = false;
  size_t staying_ = 0;  ///< The first chunks, which are in `points_`.
  gpu::Buffer<T> points_;
  std::vector<gpu::Conveyor::Chunk> chunks_;  ///< The rest.
  size_t streamed_bytes_ = 0;
};

}  // namespace assay::kmeans
