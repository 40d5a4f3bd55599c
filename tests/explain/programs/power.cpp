#include <cmath>

#include "work.hpp"

__attribute__((noinline)) float sum_of_powers(const float* x) {
  float sum = 0;
  for (int i = 0; i < size; ++i) sum += pow(x[i], 0.3F);
  return sum;
}

int main(int, char** argv) { return repeat<float>(argv, 80, sum_of_powers); }
