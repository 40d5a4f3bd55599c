#include "tuning.hpp"
#include "work.hpp"

__attribute__((noinline)) float smooth(const float* x) {
  float mean = 0;
  for (int i = 0; i < size * passes; ++i) mean = (0.5F * mean) + x[i % size];
  return mean;
}

int main(int, char** argv) { return repeat<float>(argv, 100, smooth); }
