#include "roots.hpp"

#include <cmath>

double root_of(double value) { return std::sqrt(value); }
