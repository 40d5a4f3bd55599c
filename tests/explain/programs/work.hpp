// The frame of each program here. Its argument is how much work to do: 100 takes about 0.3 s.
#pragma once

#include <cstdio>
#include <cstdlib>

constexpr int size = 4096;

/// Calls `step` on an array `rounds` times for each unit of work, and prints the sum of its
/// results.
template <class Value, class Step>
int repeat(char** argv, int rounds, Step step) {
  alignas(64) static Value values[size];
  for (int i = 0; i < size; ++i) values[i] = static_cast<Value>(i + 1);
  double total = 0;
  for (int round = 0; round < rounds * std::atoi(argv[1]); ++round) {
    asm volatile("" : : "r"(values) : "memory");
    total += static_cast<double>(step(values));
  }
  std::printf("%.4g\n", total);
  return 0;
}
