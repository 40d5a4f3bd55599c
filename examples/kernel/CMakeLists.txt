cmake_minimum_required(VERSION 4.4)
project(EarlyExit LANGUAGES CXX)

find_package(Assay REQUIRED)

# Without ROWS, a kernel is built under every row of the flag matrix.
assay_add_kernel(early-exit ALGO kmeans BACKEND cpu SOURCE on_cpu.cpp ROWS default O3)
assay_add_kernel(early-exit ALGO kmeans BACKEND gpu SOURCE on_gpu.cu ROWS O3 EMULATED)
