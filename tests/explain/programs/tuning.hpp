#pragma once

#ifdef __CUDACC__
constexpr int passes = 8;
#else
constexpr int passes = 1;
#endif
