// Vector operations, tuned. Results that cannot stay in the cache are streamed past it, which saves
// reading their lines first. Sums are cut into chunks of a fixed size, and those add up in float64
// and in order, so they stay accurate and do not depend on the thread count.
#ifndef __CUDA_ARCH__  // As a .cu unit: nvcc's device pass refuses SIMD vectors.
#include <atomic>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

#include "cpu/vector/host_vectors.hpp"

namespace assay {
namespace vectors {
namespace {

template <class T>
class Streams {
 public:
  Streams(const Problem& problem, const Cell& cell)
      : threads_(static_cast<size_t>(cell.platform().threads)),
        // An update in place has just read its lines.
        streaming_(problem.op != Op::axpy && problem.held_bytes() > cell.platform().cache_bytes),
        vectors_(round_up(problem.n, group * lanes) / lanes),
        sums_(ceil_div(vectors_, chunk)) {}

  template <Op op>
  void map(Operands<T> v) const {
    deal(vectors_ / group, [=, streaming = streaming_](Range groups) {
      const auto run = [&](auto store) {
        for (size_t first = groups.begin * group; first < groups.end * group; first += group) {
#pragma GCC unroll 8
          for (size_t i = first; i < first + group; ++i) {
            if (!reads_y<op> && streaming)
              __builtin_prefetch(v.x + (i * lanes) + (4096 / sizeof(T)), 0, 2);
            store(v.out + (i * lanes), element<op, T>(load(v.x, i), load(v.y, i)));
          }
        }
      };
      with_store(streaming, run);
    });
  }

  template <Op op>
  double reduce(const Operands<T>& v) {
    return reduce_safely<op, T>(v.n, [&](T factor) __attribute__((always_inline)) {
      return vectors_ <= block ? sum_block<op>(v, 0, vectors_, factor) : sum_chunks<op>(v, factor);
    });
  }

  /// Threads take the chunks in turn. Each sums its chunk, passes the total so far to the next, and
  /// scans the chunk from its cache while it fetches another: so memory is read once.
  void scan(Operands<T> v) {
    std::atomic<size_t> claimed = 0;
    std::atomic<size_t> summed = 0;
    double total = v.before;
    deal(threads_, [&](Range) {
      for (size_t c = claimed++, next = 0; c < sums_.size(); c = next) {
        const double own = c + 1 < sums_.size() ? sum_chunk<Op::sum>(v, c, 1) : 0;
        for (u32 spins = 0; summed.load(std::memory_order_acquire) != c; ++spins) {
          if (spins > 4096) std::this_thread::yield();
        }
        const double before = std::exchange(total, total + own);
        summed.store(c + 1, std::memory_order_release);
        next = claimed++;
        with_store(streaming_, [&](auto store) { scan_chunk(v, c, next, before, store); });
      }
    });
  }

 private:
  using Vector = cpu::Vector<T>;
  static constexpr size_t lanes = sizeof(Vector) / sizeof(T);
  /// In vectors. A group is the independent sums that keep the adders busy, and a block is what is
  /// summed in the data's precision.
  static constexpr size_t group = 8;
  static constexpr size_t block = 32 * group;
  static constexpr size_t chunk = 16384 / lanes;
  static_assert(padding_bytes % (group * sizeof(Vector)) == 0 && chunk % block == 0);

  static Vector load(const T* values, size_t i) { return cpu::load<Vector>(values + (i * lanes)); }

  template <class Body>
  static void with_store(bool streaming, Body body) {
    if (streaming) {
      body([](T* to, Vector value) { cpu::store_streaming(to, value); });
      _mm_sfence();
    } else {
      body([](T* to, Vector value) { *reinterpret_cast<Vector*>(to) = value; });
    }
  }

  /// One thread does not call OpenMP at all.
  template <class Body>
  void deal(size_t count, Body body) const {
    if (threads_ == 1) {
      body(Range{0, count});
      return;
    }

    const size_t parts = greater(threads_, lesser(count, vectors_ * sizeof(Vector) >> 21));
    if (parts > 2 * threads_) {
      deal_shares(threads_, count, parts, body);
    } else {
      for_each_share(static_cast<int>(threads_), count, [&](Range range, size_t) { body(range); });
    }
  }

  /// Each lane plus the one `Distance` below it, if there is one; and so on for each doubling.
  template <size_t Distance = 1>
  static Vector running_sums(Vector v) {
    if constexpr (Distance == lanes) {
      return v;
    } else {
      return running_sums<2 * Distance>(
          v + cpu::shift_up<Distance>(v, std::make_index_sequence<lanes>()));
    }
  }

  /// It reads the two halves together, as two streams keep more lines on their way than one.
  template <Op op>
  __attribute__((always_inline)) static double sum_block(Operands<T> v, size_t begin, size_t end,
                                                         T factor) {
    const size_t half = (end - begin) / 2;
    Vector sums[group] = {};
    for (size_t i = begin; i < begin + half; i += group / 2) {
#pragma GCC unroll 8
      for (size_t j = 0; j < group; ++j) {
        const size_t at = i + (j / 2) + (j % 2 * half);
        const Vector x = op == Op::nrm2 ? load(v.x, at) * factor : load(v.x, at);
        sums[j] += element<op, T>(x, load(v.y, at));
      }
    }
    const Vector sum =
        ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
    return sum_lanes(sum);
  }

  /// Folds by halves.
  template <class Lanes>
  static T sum_lanes(Lanes v) {
    if constexpr (sizeof v == 2 * sizeof(T)) {
      return v[0] + v[1];
    } else {
      cpu::Vector<T, sizeof v / 2> halves[2];  // NOLINT(*-member-init): filled on the next line
      std::memcpy(halves, &v, sizeof v);
      return sum_lanes(halves[0] + halves[1]);
    }
  }

  template <Op op>
  [[nodiscard]] double sum_chunk(Operands<T> v, size_t c, T factor) const {
    double total = 0;
    for (size_t i = c * chunk, end = lesser(i + chunk, vectors_); i < end; i += block) {
      total += sum_block<op>(v, i, lesser(i + block, end), factor);
    }
    return total;
  }

  template <Op op>
  __attribute__((noinline)) double sum_chunks(const Operands<T>& v, T factor) {
    deal(sums_.size(), [&](Range chunks) {
      for (size_t c = chunks.begin; c < chunks.end; ++c) sums_[c] = sum_chunk<op>(v, c, factor);
    });
    return std::accumulate(sums_.begin(), sums_.end(), 0.0);
  }

  /// `before` is the sum of the earlier chunks, and `next` the chunk to fetch.
  template <class Store>
  void scan_chunk(Operands<T> v, size_t c, size_t next, double before, Store store) const {
    constexpr size_t run = 256 / lanes;  // What is summed in the data's precision.
    const T* ahead = v.x + ((lesser(next, sums_.size() - 1) - c) * chunk * lanes);
    double within = 0;
    for (size_t i = c * chunk, end = lesser(i + chunk, vectors_); i < end;) {
      const auto base = static_cast<T>(before + within);
      Vector carry{};
      for (const size_t stop = lesser(i + run, end); i < stop; ++i) {
        __builtin_prefetch(ahead + (i * lanes), 0, 2);
        const Vector own = running_sums(load(v.x, i));
        store(v.out + (i * lanes), (own + carry) + base);
        carry += own[lanes - 1];
      }
      within += carry[0];
    }
  }

  size_t threads_;
  bool streaming_;
  size_t vectors_;
  std::vector<double> sums_;  ///< Of each chunk.
};

/// Less than this takes about as long as starting a thread on it.
template <class T>
using Memory = HostVectors<T, size_t{256} << 10>;

}  // namespace
}  // namespace vectors

std::unique_ptr<Cell> make_cell(const Job& job) {
  return vectors::make_vector_cell<vectors::Memory, vectors::Streams>(job);
}

}  // namespace assay
#endif
