#include "work.hpp"

// The short cut needs both macros.
#if defined(SORTED) && defined(UNIQUE)
constexpr int stride = 8;
#else
constexpr int stride = 1;
#endif

int main(int, char** argv) {
  return repeat<float>(argv, 400, [](float* x) {
    float last = 0;
    for (int i = stride - 1; i < size; i += stride) last = (0 * last) + x[i];
    return last;
  });
}
