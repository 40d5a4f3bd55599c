#pragma once

#include "algorithms/team.hpp"
#include "algorithms/vector/vector_cell.hpp"
#include "cpu/buffer.hpp"
#include "cpu/stream.hpp"

namespace assay::vectors {

/// Vectors are followed by zeros up to a multiple of this many bytes.
inline constexpr size_t padding_bytes = 512;

/// A CPU cell's vectors, as a program would hold them: aligned, on huge pages, and first touched by
/// its threads. Such a program has no transfers, so the copies to and from the harness are untimed.
/// A thread is used for each `BytesEach` moved, from one up to the job's count.
template <class T, size_t BytesEach>
class HostVectors : public Cell {
 public:
  HostVectors(const Input<T>& input, const Job& job)
      : input_(input),
        threads_(start_team(useful_threads(input, job))),
        x_(padded(input.n), threads_),
        y_(padded(input.y_size()), threads_),
        out_(padded(input.out_size()), threads_) {
    copy(x_.data(), input.x, input.n);
    copy(y_.data(), input.y, input.y_size());
  }

  void upload() override {}

  void arrange() override {
    if (input_.op == Op::axpy) copy(y_.data(), input_.y, input_.n);
    for_each_share(threads_, input_.out_size(), [&](Range range, size_t) {
      std::fill(&out_[range.begin], &out_[range.end], std::numeric_limits<T>::quiet_NaN());
    });
    // Lines dirtied above would be written back during a run that overflows the cache.
    if (input_.cold || input_.held_bytes() > cache_bytes_) {
      evict(operands().out, operation_of(input_.op).writes * input_.n);
    }
    if (!input_.cold) return;
    evict(x_.data(), input_.n);
    evict(y_.data(), input_.y_size());
  }

  void download(Bytes /*answer*/) override {}

  void deliver(Bytes answer) override {
    const T* result = operation_of(input_.op).writes > 0 ? operands().out : &value_;
    copy(reinterpret_cast<T*>(answer.data()), result, input_.answer_count());
  }

  [[nodiscard]] Platform platform() const override { return {threads_, {}, cache_bytes_}; }

 protected:
  [[nodiscard]] const Operands<T>& operands() const { return operands_; }
  void take_value(double value) { value_ = static_cast<T>(value); }
  static void wait() {}

 private:
  static size_t padded(size_t count) { return round_up(count, padding_bytes / sizeof(T)); }

  static int useful_threads(const Problem& problem, const Job& job) {
    const size_t shares = problem.moved_bytes() / BytesEach;
    return static_cast<int>(std::clamp<size_t>(shares, 1, static_cast<size_t>(job.threads)));
  }

  void copy(T* to, const T* from, size_t count) const {
    for_each_share(threads_, count, [=](Range range, size_t) {
      std::copy(from + range.begin, from + range.end, to + range.begin);
    });
  }

  void evict(const T* values, size_t count) const {
    constexpr size_t line = 64 / sizeof(T);
    for_each_share(threads_, ceil_div(count, line), [=](Range lines, size_t) {
      cpu::evict(values + (lines.begin * line), lines.end - lines.begin);
    });
  }

  Input<T> input_;
  int threads_;
  size_t cache_bytes_ = cpu::cache_bytes();
  cpu::Buffer<T> x_;
  cpu::Buffer<T> y_;
  cpu::Buffer<T> out_;
  Operands<T> operands_{x_.data(), (input_.y_size() > 0 ? y_ : x_).data(),
                        (input_.op == Op::axpy ? y_ : out_).data(), input_.n};
  T value_ = 0;
};

}  // namespace assay::vectors
