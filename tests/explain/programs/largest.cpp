#include <algorithm>
#include <vector>

#include "work.hpp"

int main(int, char** argv) {
  return repeat<int>(argv, 1500, [](int* x) {
    const std::vector<int> values(x, x + size);
    int largest = 0;
    for (size_t i = 0; i < values.size(); ++i) largest = std::max(largest, values[i] ^ 5);
    return largest;
  });
}
