// Passes data that is too large for the card through it, a chunk at a time.
//
// The stager's threads never pause between chunks: whichever sends a chunk's last piece enqueues
// its kernels. Events make those wait for the chunk's copies, and make a later chunk's copies wait
// until its berth is free. So the bus stays busy while the card computes.
#pragma once

#include <exception>
#include <functional>
#include <thread>

#include "gpu/stager.cuh"

namespace assay::gpu {

class Conveyor {
 public:
  static constexpr size_t berths = 4;
  /// Up to two runs of host memory. Each lands on a multiple of `alignment`.
  using Chunk = std::array<ConstBytes, 2>;
  static constexpr size_t alignment = 256;
  /// Enqueues, on the default stream, the work on a chunk, given where its runs are on the card.
  using Work = std::function<void(size_t chunk, std::array<const char*, 2> runs)>;

  /// A chunk must fit in `berth_bytes`, with its first run rounded up to `alignment`.
  Conveyor(Stager& stager, size_t berth_bytes)
      : stager_(&stager),
        berth_bytes_(round_up(berth_bytes, alignment)),
        memory_(berths * berth_bytes_),
        landed_(stager.slots()) {}

  /// Returns when all is sent and all the work is enqueued, in order.
  void pass(std::span<const Chunk> chunks, const Work& work) {
    Pass pass{chunks, work, {}, std::vector<std::atomic<size_t>>(chunks.size())};
    for (size_t c = 0; c < chunks.size(); ++c) cut_into_pieces(c, pass);
    stager_->for_each_piece(pass.pieces.size(), [&](const Stager::Piece& piece) {
      try {
        send(piece, pass);
      } catch (...) {
        if (!pass.failed.exchange(true)) pass.failure = std::current_exception();
      }
      return cudaSuccess;
    });
    if (pass.failure) std::rethrow_exception(pass.failure);
  }

  /// The bytes sent since this was last called.
  size_t take_count() { return std::exchange(sent_, 0); }

 private:
  class Event {
   public:
    Event() { check(cudaEventCreateWithFlags(&event_, cudaEventDisableTiming)); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;
    ~Event() { cudaEventDestroy(event_); }

    void record(cudaStream_t stream) const { check(cudaEventRecord(event_, stream)); }
    void hold_back(cudaStream_t stream) const { check(cudaStreamWaitEvent(stream, event_)); }

   private:
    cudaEvent_t event_ = nullptr;
  };

  struct Parcel {
    size_t chunk;
    ConstBytes from;
    char* to;
  };

  struct Pass {
    std::span<const Chunk> chunks;
    const Work& work;
    std::vector<Parcel> pieces;
    std::vector<std::atomic<size_t>> unsent;  ///< Pieces of each chunk.
    std::atomic<size_t> enqueued = 0;         ///< Chunks.
    std::atomic<bool> failed = false;
    std::exception_ptr failure{};

    /// False if another thread has failed.
    [[nodiscard]] bool wait_for(size_t count) const {
      while (enqueued < count && !failed) std::this_thread::yield();
      return !failed;
    }
  };

  [[nodiscard]] std::array<char*, 2> places_of(size_t c, const Chunk& chunk) const {
    char* berth = memory_.data() + (c % berths * berth_bytes_);
    return {berth, berth + round_up(chunk[0].size(), alignment)};
  }

  void cut_into_pieces(size_t c, Pass& pass) {
    const Chunk& chunk = pass.chunks[c];
    for (size_t run = 0; run < chunk.size(); ++run) {
      for (size_t at = 0; at < chunk[run].size(); at += Stager::slot_bytes) {
        const size_t bytes = lesser(size_t{Stager::slot_bytes}, chunk[run].size() - at);
        pass.pieces.push_back({c, chunk[run].subspan(at, bytes), places_of(c, chunk)[run] + at});
        ++pass.unsent[c];
        sent_ += bytes;
      }
    }
  }

  /// Pieces are taken in order, so a thread waits only on those that are under way.
  void send(const Stager::Piece& piece, Pass& pass) const {
    const auto& [c, from, to] = pass.pieces[piece.index];
    Stager::fill_slot(piece.slot, reinterpret_cast<const char*>(from.data()), from.size());
    if (!pass.wait_for(c < berths ? 0 : c + 1 - berths)) return;
    vacated_[c % berths].hold_back(piece.stream);
    check(cudaMemcpyAsync(to, piece.slot, from.size(), cudaMemcpyHostToDevice, piece.stream));
    landed_[piece.slot_index].record(piece.stream);
    landed_[piece.slot_index].hold_back(nullptr);
    if (--pass.unsent[c] > 0 || !pass.wait_for(c)) return;
    const auto [first, second] = places_of(c, pass.chunks[c]);
    pass.work(c, {first, second});
    check(cudaGetLastError());
    vacated_[c % berths].record(nullptr);
    ++pass.enqueued;
  }

  Stager* stager_;
  size_t berth_bytes_;
  Buffer<char> memory_;
  std::vector<Event> landed_;  ///< For each of the stager's slots.
  std::array<Event, berths> vacated_;
  size_t sent_ = 0;
};

}  // namespace assay::gpu
