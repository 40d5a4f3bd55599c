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
  static constexpr size_t slot_bytes = size_t{2} << 20;

  /// One of a transfer's pieces, and the pinned slot that it goes through.
  struct Piece {
    cudaStream_t stream = nullptr;
    char* slot = nullptr;  ///< Null for no piece.
    size_t slot_index = 0;
    size_t index = 0;
  };

  /// `largest` is the size in bytes of the largest transfer to come.
  Stager(const Job& job, size_t largest) {
    check(cudaGetDevice(&device_));
    open(std::min({largest / (2 * slot_bytes), most_threads, static_cast<size_t>(job.threads)}));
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
    wait();
    for_each_piece(ceil_div(to.bytes(), slot_bytes), [&](const Piece& piece) {
      const auto [offset, bytes] = stretch_of(piece, to.bytes());
      fill_slot(piece.slot, host + offset, bytes);
      return cudaMemcpyAsync(device + offset, piece.slot, bytes, cudaMemcpyHostToDevice,
                             piece.stream);
    });
  }

  template <class T>
  void download(T* to, const Buffer<T>& from) {
    if (lanes_.empty() || from.bytes() < 2 * slot_bytes) {
      from.read(to);
      return;
    }
    const auto* device = reinterpret_cast<const char*>(from.data());
    auto* host = reinterpret_cast<char*>(to);
    const auto fetch = [&](const Piece& piece) {
      const auto [offset, bytes] = stretch_of(piece, from.bytes());
      return cudaMemcpyAsync(piece.slot, device + offset, bytes, cudaMemcpyDeviceToHost,
                             piece.stream);
    };
    wait();
    for_each_piece(ceil_div(from.bytes(), slot_bytes), fetch, [&](const Piece& piece) {
      const auto [offset, bytes] = stretch_of(piece, from.bytes());
      std::memcpy(host + offset, piece.slot, bytes);
    });
  }

  /// How many there are, after making sure of some.
  size_t slots() {
    if (lanes_.empty()) open(1);
    return 2 * lanes_.size();
  }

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

  /// Pieces start in order. `start` enqueues one's copy, which does not wait for the default
  /// stream, and `land` runs once that is done.
  template <class Start, class Land = void (*)(const Piece&)>
  void for_each_piece(size_t count, Start start, Land land = [](const Piece&) {}) {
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
        if (piece.slot != nullptr) {
          note(cudaStreamSynchronize(piece.stream));
          land(piece);
        }
        const size_t slot = (2 * lane) + side;
        const size_t index = next++;
        piece = {lanes_[lane][side], index < count ? pinned_.get() + (slot * slot_bytes) : nullptr,
                 slot, index};
        if (index < count) note(start(piece));
        idle += index < count ? 0 : 1;
      }
    }
    check(failure);
  }

 private:
  static constexpr size_t most_threads = 16;
  using Lane = std::array<cudaStream_t, 2>;

  void open(size_t wanted) {
    if (wanted == 0) return;
    lanes_.resize(static_cast<size_t>(start_team(static_cast<int>(wanted))));
    pinned_ = make_pinned<char>(lanes_.size() * 2 * slot_bytes);
    for (Lane& lane : lanes_) {
      for (cudaStream_t& stream : lane)
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
  }

  /// A piece's offset and size, in a transfer of `bytes`.
  static std::pair<size_t, size_t> stretch_of(const Piece& piece, size_t bytes) {
    const size_t offset = piece.index * slot_bytes;
    return {offset, std::min(size_t{slot_bytes}, bytes - offset)};
  }

  int device_ = 0;
  std::vector<Lane> lanes_;
  Pinned<char> pinned_{nullptr, cudaFreeHost};
};

}  // namespace assay::gpu
