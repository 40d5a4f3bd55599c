# Finds nvcc and chooses the GPU architectures. CMake's own CUDA language is not used, so that
# nothing but the flag matrix reaches a cell's compile line.
option(ASSAY_CUDA "Build the GPU and emulated cells, if there is a CUDA toolkit" ON)
set(ASSAY_CUDA_ARCHITECTURES "" CACHE STRING
  "Such as sm_90a;compute_75. Empty: the local cards', or that pair when there is none")
set(ASSAY_CUDA_HOST_COMPILER "$ENV{CUDAHOSTCXX}" CACHE STRING
  "The host compiler of .cu units. Empty: the C++ compiler, or the newest g++-N that nvcc accepts")

# A validator for find_program.
function(assay_nvcc_accepts result compiler)
  execute_process(COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${compiler}" -x cu -E /dev/null
    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

if(ASSAY_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(NOT ASSAY_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "Assay: no CUDA toolkit (12 or later) is in use, so this build is CPU-only")
  return()
endif()

set(candidates ${ASSAY_CUDA_HOST_COMPILER})
if(NOT candidates)
  set(candidates "${CMAKE_CXX_COMPILER}" $ENV{NVCC_CCBIN} g++-15 g++-14 g++-13 g++-12 /usr/bin/g++)
endif()
unset(cuda_host)
find_program(cuda_host NAMES ${candidates} VALIDATOR assay_nvcc_accepts NO_CACHE)
if(NOT cuda_host)
  list(JOIN candidates ", " candidates)
  message(FATAL_ERROR "nvcc ${CUDAToolkit_VERSION} found no host compiler that it accepts among "
    "${candidates}. Install an older g++, name one in ASSAY_CUDA_HOST_COMPILER, or set ASSAY_CUDA=OFF")
endif()

set(architectures ${ASSAY_CUDA_ARCHITECTURES})
if(NOT architectures)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards RESULT_VARIABLE failed ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" architectures "${cards}")
  list(REMOVE_DUPLICATES architectures)
  list(TRANSFORM architectures REPLACE "([0-9]+)\\.([0-9])" "sm_\\1\\2")
  list(TRANSFORM architectures REPLACE "sm_90" "sm_90a")
  set(portable "sm_90a compute_75")
  if(failed OR NOT architectures)
    set(architectures ${portable})
  else()
    set(ASSAY_PORTABLE_CUDA "architectures=${portable}") # The setting for a package's cells.
  endif()
endif()
message(STATUS "Assay: CUDA ${CUDAToolkit_VERSION} with ${cuda_host}, for ${architectures}")

find_path(ASSAY_THRUST_INCLUDE thrust/version.h HINTS ${CUDAToolkit_INCLUDE_DIRS}
  PATH_SUFFIXES cccl REQUIRED)
list(JOIN architectures " " architectures)
set(ASSAY_CUDA_SETTINGS "nvcc=${CUDAToolkit_NVCC_EXECUTABLE}" "architectures=${architectures}"
  "cuda_libraries=$<TARGET_FILE_DIR:CUDA::cudart_static>" "thrust=${ASSAY_THRUST_INCLUDE}")
