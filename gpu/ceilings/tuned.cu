// The card's ceilings. Its arithmetic is that of the ordinary cores, not of the tensor cores.
#include "algorithms/ceilings/ceilings.hpp"
#include "gpu/buffer.cuh"
#include "gpu/device.cuh"
#include "gpu/pinned.cuh"

namespace assay {
namespace {

constexpr unsigned threads = 256;
constexpr unsigned loads = 4;
constexpr int chains = 8;
constexpr int steps = 8192;

__global__ void read_all(const uint4* words, u32* any) {
  u32 bits = 0;
#pragma unroll
  for (size_t i = 0; i < loads; ++i) {
    const uint4 word = words[(((size_t{blockIdx.x} * loads) + i) * threads) + threadIdx.x];
    bits |= word.x | word.y | word.z | word.w;
  }
  if (bits != 0) *any = bits;
}

template <class T>
__global__ void multiply_add(T half, u32* any) {
  T values[chains];
  for (int i = 0; i < chains; ++i) values[i] = static_cast<T>(threadIdx.x + i);
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
    for (T& value : values) value = (value * half) + half;
  }
  T sum = 0;
  for (const T value : values) sum += value;
  if (sum < 0) *any = 1;
}

class CardCeilings final : public CeilingsCell {
 public:
  explicit CardCeilings(const Job& job) : device_(job), any_(1) {}

  void compute(Bytes /*evidence*/) override {
    constexpr size_t bytes = size_t{1} << 30;
    constexpr size_t sent = size_t{64} << 20;
    const gpu::Buffer<uint4> from(bytes / sizeof(uint4));
    const gpu::Buffer<uint4> to(from.size());
    const auto pinned = gpu::make_pinned<char>(sent);
    found.read_bytes =
        bytes / seconds_for(20, [&] {
          read_all<<<from.size() / (loads * threads), threads>>>(from.data(), any_.data());
        });
    const auto copying = [&](const void* source, size_t size) {
      return seconds_for(
          10, [&] { gpu::check(cudaMemcpyAsync(to.data(), source, size, cudaMemcpyDefault)); });
    };
    found.copy_bytes = 2 * bytes / copying(from.data(), bytes);
    found.bus_bytes = sent / copying(pinned.get(), sent);
    found.f32_operations = operations<float>();
    found.f64_operations = operations<double>();
    found.launch_seconds = seconds_for(200, [] { gpu::probe<<<1, 1>>>(); });
  }

  [[nodiscard]] Platform platform() const override { return device_.platform(); }

 private:
  template <class Enqueue>
  static double seconds_for(int runs, Enqueue enqueue) {
    return least_seconds(runs, [&] {
      enqueue();
      gpu::wait();
    });
  }

  template <class T>
  [[nodiscard]] double operations() const {
    const auto blocks = static_cast<unsigned>(24 * device_.multiprocessors());
    return 2.0 * chains * steps * threads * blocks /
           seconds_for(3, [&] { multiply_add<<<blocks, threads>>>(T{0.5}, any_.data()); });
  }

  gpu::Device device_;
  gpu::Buffer<u32> any_;
};

}  // namespace

std::unique_ptr<Cell> make_cell(const Job& job) { return std::make_unique<CardCeilings>(job); }

}  // namespace assay
