cmake_minimum_required(VERSION 4.4)
project(Assay VERSION 0.1.0 DESCRIPTION "verified CPU-versus-GPU data-mining benchmarks" LANGUAGES CXX)

option(ASSAY_TESTS "Define the tests, which the target `tests` builds" OFF)
option(ASSAY_SANITIZE "Build the harness and the host cells with ASan and UBSan" OFF)
option(ASSAY_WERROR "Make warnings errors, in cells too" $ENV{ASSAY_WERROR})
option(ASSAY_FEW_UNITS "Compile each top folder as one unit: less work, but none of it is kept on a change"
  $ENV{ASSAY_FEW_UNITS})

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Of the harness; cells ignore it" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release) # For this folder alone.
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "Assay needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX, and configure a fresh folder")
endif()
set(CMAKE_CXX_STANDARD 23) # Cells are C++20, the newest that nvcc takes.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # Libraries may lie outside the system's folders.

find_package(OpenMP REQUIRED)
find_package(benchmark REQUIRED)
find_package(Boost REQUIRED NO_MODULE)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
if(Eigen3_VERSION VERSION_LESS 3.4) # No range that find_package takes matches both 3.4 and 5.
  message(FATAL_ERROR "Assay needs Eigen 3.4 or later, and found ${Eigen3_VERSION}")
endif()
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
find_path(XXHASH_INCLUDE xxhash.h REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)

if(ASSAY_SANITIZE)
  set(ASSAY_SANITIZER_FLAGS -fsanitize=address,undefined -fno-sanitize-recover=all -g1)
endif()
# References and generators must give the same bits everywhere, whatever flags a user adds.
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -fno-fast-math -ffp-contract=off
  -fno-math-errno ${ASSAY_SANITIZER_FLAGS})
set(CMAKE_COMPILE_WARNING_AS_ERROR ${ASSAY_WERROR})
add_link_options(-fno-fast-math ${ASSAY_SANITIZER_FLAGS})

# Compiles each folder of a target as one unit, as most of a small file's time goes on its headers.
function(assay_unite_folders target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${source}")
    cmake_path(GET folder PARENT_PATH folder)
    if(ASSAY_FEW_UNITS)
      string(REGEX REPLACE "/.*" "" folder "${folder}")
    endif()
    string(MAKE_C_IDENTIFIER "${folder}" folder)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

file(GLOB base CONFIGURE_DEPENDS datasets/base/*.cpp bench/toolchain/*.cpp)
add_library(assay_base STATIC ${base})
assay_unite_folders(assay_base)
target_include_directories(assay_base PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(assay_base SYSTEM PUBLIC "${XXHASH_INCLUDE}")
target_link_libraries(assay_base
  PUBLIC OpenMP::OpenMP_CXX fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE "${ELF_LIBRARY}" "${XXHASH_LIBRARY}")

file(GLOB sources CONFIGURE_DEPENDS bench/build/*.cpp)
add_executable(build-cell ${sources})
assay_unite_folders(build-cell)
target_compile_options(build-cell PRIVATE -O0) # Every cell waits for it to be compiled.
target_link_libraries(build-cell PRIVATE assay_base)
set_target_properties(build-cell PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/assay")
add_executable(Assay::build-cell ALIAS build-cell)

include(cmake/kernel.cmake)
include(cmake/our_cells.cmake)
add_custom_target(cells ALL)
assay_default_cells(cells "${PROJECT_BINARY_DIR}/lib/assay/cells")
add_custom_target(matrix)
assay_matrix_cells(matrix "${PROJECT_BINARY_DIR}/lib/assay/matrix")
add_custom_target(package_cells)
assay_package_cells(package_cells "${PROJECT_BINARY_DIR}/package-cells")

add_custom_target(version BYPRODUCTS generated/version.hpp VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" -DVERSION=${PROJECT_VERSION}
    "-DOUTPUT=${PROJECT_BINARY_DIR}/generated/version.hpp" -P "${PROJECT_SOURCE_DIR}/cmake/version.cmake")

file(GLOB_RECURSE core CONFIGURE_DEPENDS datasets/*.cpp algorithms/*.cpp)
list(FILTER core EXCLUDE REGEX "/module\\.cpp$")
list(REMOVE_ITEM core ${base})
add_library(assay_core STATIC ${core})
assay_unite_folders(assay_core)
target_link_libraries(assay_core PUBLIC assay_base PRIVATE Boost::headers ZLIB::ZLIB)

file(GLOB_RECURSE harness CONFIGURE_DEPENDS bench/*.cpp)
list(FILTER harness EXCLUDE REGEX "/(module|main)\\.cpp$")
list(REMOVE_ITEM harness ${base} ${sources})
add_library(assay STATIC ${harness})
assay_unite_folders(assay)
add_dependencies(assay version)
target_include_directories(assay PUBLIC "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(assay PUBLIC assay_core ${CMAKE_DL_LIBS} PRIVATE benchmark::benchmark Boost::headers)
# It has no hot loops, and takes minutes to optimise.
if(ASSAY_SANITIZE)
  target_compile_options(assay PUBLIC -O0)
elseif(ASSAY_FEW_UNITS)
  target_compile_options(assay PUBLIC -O1)
endif()

# What `bench` reads as it runs.
function(assay_share source name)
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false "${source}/*")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME base)
    configure_file("${file}" "share/assay/${name}/${base}" COPYONLY)
  endforeach()
endfunction()
assay_share(bench/suites suites)
assay_share(bench/dashboard/site dashboard)
assay_share(datasets/samples samples)
assay_share(examples examples)
assay_share(examples/kernel examples/kernel)
find_file(ASSAY_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js
  DOC "chart.min.js of Chart.js 3, for the dashboard")
if(ASSAY_CHART_JS)
  configure_file("${ASSAY_CHART_JS}" share/assay/dashboard/chart.min.js COPYONLY)
else()
  message(STATUS "Assay: no Chart.js, which only `bench dashboard` needs; see docs/installing.md")
endif()

add_executable(bench bench/cli/main.cpp)
target_link_libraries(bench PRIVATE assay CLI11::CLI11)
add_dependencies(matrix bench)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  add_library(mpi MODULE bench/ranks/module.cpp)
  set_target_properties(mpi PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/assay")
  target_include_directories(mpi PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(mpi PRIVATE MPI::MPI_CXX)
  add_dependencies(bench mpi)
endif()

include(cmake/install.cmake)

if(ASSAY_TESTS)
  enable_testing()
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
