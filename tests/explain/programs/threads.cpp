#include "work.hpp"

int main(int, char** argv) {
  return repeat<unsigned>(argv, 1, [](unsigned* x) {
    unsigned sum = 0;
#pragma omp parallel for reduction(+ : sum) schedule(dynamic, 64)
    for (int i = 0; i < size; ++i) {
      unsigned state = x[i];
      for (int j = 0; j < 500; ++j) state = (state ^ (state >> 7)) * 2654435761U;
      sum += state;
    }
    return sum;
  });
}
