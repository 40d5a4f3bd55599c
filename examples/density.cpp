// Finds the point that lies where the data is thinnest, by a Gaussian kernel density estimate.
// There is no CUDA in it.
#include <cmath>
#include <cstdio>

constexpr int count = 7000;
constexpr int dims = 4;

double points[count][dims];

double density_at(const double* point) {
  double density = 0;
  for (const auto& other : points) {
    double distance = 0;
    for (int j = 0; j < dims; ++j) distance += (point[j] - other[j]) * (point[j] - other[j]);
    density += std::exp(-2 * distance);
  }
  return density / count;
}

int main() {
  unsigned state = 1;
  for (auto& point : points) {
    for (double& value : point) {
      state = (state * 1664525) + 1013904223;
      value = state * 0x1p-32;
    }
  }
  int outlier = 0;
  double lowest = 1;
  for (int i = 0; i < count; ++i) {
    const double density = density_at(points[i]);
    if (density < lowest) {
      lowest = density;
      outlier = i;
    }
  }
  std::printf("point %d is the outlier, with density %.6f\n", outlier, lowest);
}
