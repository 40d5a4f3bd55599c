#include <Eigen/Core>

#include "work.hpp"

int main(int, char** argv) {
  return repeat<float>(argv, 600,
                       [](float* x) { return Eigen::Map<Eigen::ArrayXf>(x, size).sqrt().sum(); });
}
