#include <algorithm>
#include <cassert>

#include "work.hpp"

int main(int, char** argv) {
  return repeat<int>(argv, 500, [](int* x) {
    assert(std::is_sorted(x, x + size));
    long sum = 0;
    for (int key = 0; key < size; key += 64) sum += *std::lower_bound(x, x + size, key);
    return sum;
  });
}
