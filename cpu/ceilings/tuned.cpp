// The processor's ceilings, on the job's threads.
#include "algorithms/ceilings/ceilings.hpp"
#include "algorithms/team.hpp"
#include "cpu/buffer.hpp"
#include "cpu/stream.hpp"
#include "datasets/base/random.hpp"

namespace assay {
namespace {

/// Makes the compiler compute `value`.
template <class Value>
void keep(Value& value) {
  asm volatile("" : "+v"(value));
}

class HostCeilings final : public CeilingsCell {
 public:
  explicit HostCeilings(const Job& job) : threads_(start_team(job.threads)) {}

  void compute(Bytes /*evidence*/) override {
    measure_memory();
    found.f32_operations = operations<float>();
    found.f64_operations = operations<double>();
    found.launch_seconds = least_seconds(200, [&] { start_team(threads_); });
  }

  [[nodiscard]] Platform platform() const override { return {threads_, {}}; }

 private:
  /// The best time for `count` items.
  template <class Body>
  [[nodiscard]] double seconds_for(size_t count, Body body) const {
    const auto threads = static_cast<size_t>(threads_);
    return least_seconds(6, [&] { deal_shares(threads, count, 32 * threads, body); });
  }

  void measure_memory() {
    const size_t bytes = std::clamp(4 * cpu::cache_bytes(), size_t{256} << 20, size_t{1} << 30);
    const size_t count = bytes / sizeof(cpu::Ints);
    const cpu::Buffer<cpu::Ints> from(count, threads_);
    const cpu::Buffer<cpu::Ints> to(count, threads_);
    // Some processors move lines of zeros faster than any real data.
    for_each_share(threads_, count, [&](Range range, size_t) {
      for (size_t i = range.begin; i < range.end; ++i)
        to[i] = from[i] = splat<cpu::Ints>(static_cast<i32>(mix(i)));
    });
    const double reading = seconds_for(count, [a = from.data(), b = to.data()](Range range) {
      cpu::Ints any{};
      for (size_t i = range.begin; i < range.end; ++i) any |= a[i] | b[i];
      keep(any);
    });
    const double streaming = seconds_for(count, [a = from.data(), b = to.data()](Range range) {
      for (size_t i = range.begin; i < range.end; ++i) cpu::store_streaming(b + i, a[i]);
      _mm_sfence();
    });
    const double copying = seconds_for(count, [&](Range range) {
      std::memcpy(&to[range.begin], &from[range.begin],
                  (range.end - range.begin) * sizeof(cpu::Ints));
    });
    found.read_bytes = 2 * static_cast<double>(bytes) / reading;
    found.copy_bytes = 2 * static_cast<double>(bytes) / lesser(streaming, copying);
  }

  /// Enough independent multiply-adds to fill the pipelines.
  template <class T>
  [[nodiscard]] double operations() const {
    constexpr size_t chains = 12;
    const size_t steps = 200'000 * static_cast<size_t>(threads_);
    const double seconds = seconds_for(steps, [](Range range) {
      cpu::Vector<T> values[chains] = {};
      auto half = splat<cpu::Vector<T>>(T{0.5});
      keep(half);
      for (size_t step = range.begin; step < range.end; ++step) {
#pragma GCC unroll 12
        for (cpu::Vector<T>& value : values) {
          cpu::Vector<T> next = (value * half) + half;
          keep(next);
          value = next;
        }
      }
    });
    constexpr size_t each_step = 2 * chains * sizeof(cpu::Floats) / sizeof(T);
    return static_cast<double>(each_step * steps) / seconds;
  }

  int threads_;
};

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return std::make_unique<HostCeilings>(job); }

}  // namespace assay
