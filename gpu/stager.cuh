// Transfers between ordinary host memory and the card, at the speed of pinned memory.
//
// The driver stages pageable memory on one thread, well below the bus's rate, and pinning a whole
// input costs more than sending it. Here several threads each copy through two small pinned slots,
// filling one while the other is on the bus.
#pragma once

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <vector>

#include "algorithms/cell.hpp"
#include "algorithms/team.hpp"
#include "gpu/buffer.cuh"
#include "gpu/pinned.cuh"

namespace assay::gpu {

class Stager {
 public:
  /// `largest` is the size in bytes of the largest transfer to come.
  Stager(const Job& job, size_t largest) : device_(job.device) {
    const size_t useful =
        std::min({largest / (2 * slot_bytes), most_threads, static_cast<size_t>(job.threads)});
    if (useful == 0) return;
    lanes_.resize(static_cast<size_t>(start_team(static_cast<int>(useful))));
    pinned_ = make_pinned<char>(lanes_.size() * 2 * slot_bytes);
    for (Lane& lane : lanes_) {
      for (cudaStream_t& stream : lane) check(cudaStreamCreate(&stream));
    }
  }
  Stager(const Stager&) = delete;
  Stager& operator=(const Stager&) = delete;
  ~Stager() {
    for (const Lane& lane : lanes_) std::for_each(lane.begin(), lane.end(), cudaStreamDestroy);
  }

  [[nodiscard]] int threads() const { return std::max(static_cast<int>(lanes_.size()), 1); }

  template <class T>
  void upload(const Buffer<T>& to, const T* from) {
    if (lanes_.empty() || to.bytes() < 2 * slot_bytes) {
      to.write(from);
      wait();
      return;
    }
    auto* device = reinterpret_cast<char*>(to.data());
    const auto* host = reinterpret_cast<const char*>(from);
    const auto send = [=](const Piece& piece) {
      fill_slot(piece.slot, host + piece.offset, piece.bytes);
      return cudaMemcpyAsync(device + piece.offset, piece.slot, piece.bytes, cudaMemcpyHostToDevice,
                             piece.stream);
    };
    transfer(to.bytes(), send, [](const Piece&) {});
  }

  template <class T>
  void download(T* to, const Buffer<T>& from) {
    if (lanes_.empty() || from.bytes() < 2 * slot_bytes) {
      from.read(to);
      return;
    }
    const auto* device = reinterpret_cast<const char*>(from.data());
    auto* host = reinterpret_cast<char*>(to);
    const auto fetch = [=](const Piece& piece) {
      return cudaMemcpyAsync(piece.slot, device + piece.offset, piece.bytes, cudaMemcpyDeviceToHost,
                             piece.stream);
    };
    transfer(from.bytes(), fetch, [=](const Piece& piece) {
      std::memcpy(host + piece.offset, piece.slot, piece.bytes);
    });
  }

 private:
  static constexpr size_t slot_bytes = size_t{2} << 20;
  static constexpr size_t most_threads = 16;

  using Lane = std::array<cudaStream_t, 2>;
  struct Piece {
    cudaStream_t stream = nullptr;
    char* slot = nullptr;
    size_t offset = 0;
    size_t bytes = 0;
  };

  /// Copies past the cache, as only the card reads a slot. The hardware prefetches within a page,
  /// so reading four at once keeps more loads in flight. `from` may have any alignment.
  static void fill_slot(char* slot, const char* from, size_t bytes) {
    constexpr size_t line = 64;
    constexpr size_t page = 4096;
    constexpr size_t block = 4 * page;
    const size_t whole = bytes - (bytes % block);
    for (size_t first = 0; first < whole; first += block) {
      const size_t ahead = first + block < whole ? block : 0;
      for (size_t column = first; column < first + page; column += line) {
        for (size_t at = column; at < first + block; at += page) {
          _mm_prefetch(from + at + ahead, _MM_HINT_T1);
          const auto* in = reinterpret_cast<const __m128i*>(from + at);
          auto* out = reinterpret_cast<__m128i*>(slot + at);
          for (size_t i = 0; i < line / sizeof(__m128i); ++i) {
            _mm_stream_si128(out + i, _mm_loadu_si128(in + i));
          }
        }
      }
    }
    std::memcpy(slot + whole, from + whole, bytes - whole);
    _mm_sfence();
  }

  /// `start` enqueues a piece's copy, and `land` runs once that is done.
  template <class Start, class Land>
  void transfer(size_t bytes, Start start, Land land) {
    wait();
    std::atomic<size_t> next = 0;
    std::atomic<cudaError_t> failure = cudaSuccess;
    const auto note = [&](cudaError_t result) {
      if (result != cudaSuccess) failure = result;
    };
#pragma omp parallel num_threads(threads())
    {
      note(cudaSetDevice(device_));
      const size_t lane = thread_index();
      std::array<Piece, 2> pieces{};
      for (size_t side = 0, idle = 0; idle < 2; side ^= 1) {
        Piece& piece = pieces[side];
        if (piece.bytes > 0) {
          note(cudaStreamSynchronize(piece.stream));
          land(piece);
        }
        const size_t offset = std::min(next.fetch_add(slot_bytes), bytes);
        piece = {lanes_[lane][side], pinned_.get() + (((2 * lane) + side) * slot_bytes), offset,
                 std::min(size_t{slot_bytes}, bytes - offset)};
        if (piece.bytes > 0) note(start(piece));
        idle += piece.bytes == 0 ? 1 : 0;
      }
    }
    check(failure);
  }

  int device_;
  std::vector<Lane> lanes_;
  Pinned<char> pinned_{nullptr, cudaFreeHost};
};

}  // namespace assay::gpu
