#include <cstdio>

namespace {

__device__ unsigned total;

__device__ unsigned mix(unsigned state) { return (state ^ (state >> 7)) * 2654435761U; }

__global__ void churn() {
  unsigned state = (blockIdx.x * blockDim.x) + threadIdx.x;
  for (int i = 0; i < 400000; ++i) state = mix(state);
  atomicAdd(&total, state);
}

}  // namespace

int main() {
  churn<<<4096, 256>>>();
  unsigned sum = 0;
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaMemcpyFromSymbol(&sum, total, sizeof sum);
  std::printf("%u %s\n", sum, cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
