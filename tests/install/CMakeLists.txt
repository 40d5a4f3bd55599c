# For scripts/test-install: a user's project with a kernel of each algorithm, one of them wrong.
cmake_minimum_required(VERSION 4.4)
project(Kernels LANGUAGES CXX)
find_package(Assay 0.1 REQUIRED)

add_library(roots SHARED roots/roots.cpp)
assay_add_kernel(mine ALGO vector BACKEND cpu SOURCE serial_vector.cpp ROWS O3
  INCLUDE_DIRECTORIES roots DEFINITIONS "SUM=std::common_type_t<T, double>" LIBRARIES roots m)
assay_add_kernel(mine ALGO itemsets BACKEND cpu SOURCE ../../cpu/itemsets/plain.cpp ROWS O3)
assay_add_kernel(wrong ALGO kmeans BACKEND cpu SOURCE ../cells/faulty_kmeans.cpp ROWS O3)
