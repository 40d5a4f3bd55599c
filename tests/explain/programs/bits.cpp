#include "work.hpp"

int main(int, char** argv) {
  return repeat<unsigned long>(argv, 500, [](unsigned long* x) {
    int count = 0;
    for (int i = 0; i < size; ++i) count += __builtin_popcountl(x[i] & x[size - 1 - i]);
    return count;
  });
}
