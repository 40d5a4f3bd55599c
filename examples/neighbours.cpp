// Scores outliers by each point's distance to its nearest neighbour. It has no CUDA in it.
#include <cstdio>
#include <vector>

constexpr int count = 1500;
constexpr int dims = 256;

float squared_distance(const float* a, const float* b) {
  float sum = 0;
  for (int j = 0; j < dims; ++j) sum += (a[j] - b[j]) * (a[j] - b[j]);
  return sum;
}

int main() {
  std::vector<float> points(count * dims);
  unsigned state = 1;
  for (float& value : points) {
    state = state * 1664525 + 1013904223;
    value = static_cast<float>(state >> 24);
  }
  int outlier = 0;
  float farthest = 0;
  for (int i = 0; i < count; ++i) {
    float nearest = 1e30F;
    for (int other = 0; other < count; ++other) {
      const float distance = squared_distance(&points[i * dims], &points[other * dims]);
      if (other != i && distance < nearest) nearest = distance;
    }
    if (nearest > farthest) {
      farthest = nearest;
      outlier = i;
    }
  }
  std::printf("point %d lies farthest from the rest\n", outlier);
}
