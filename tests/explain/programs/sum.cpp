#include <numeric>

#include "work.hpp"

int main(int, char** argv) {
  return repeat<float>(argv, 1500, [](float* x) { return std::accumulate(x, x + size, 0.0F); });
}
