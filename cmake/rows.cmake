# Sets the variables that the functions of cells.cmake read: the rows of bazel/matrix.bzl, and the
# tools.
set(ASSAY_SECOND_COMPILER "" CACHE STRING "Such as clang++, to build the matrix's host rows again")
include("${CMAKE_CURRENT_LIST_DIR}/cuda.cmake")

# The source tree, or the installed kit, which has the same shape.
cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH cell_root)
set(matrix_file "${cell_root}/bazel/matrix.bzl")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${matrix_file}")
file(READ "${matrix_file}" matrix)
string(REGEX REPLACE "^.*MATRIX = " "" matrix "${matrix}")

# Sets AXIS_rows to the rows' names, and for each row AXIS.NAME (its JSON) and AXIS.NAME.KEY.
foreach(axis host device)
  set(${axis}_rows "")
  string(JSON count LENGTH "${matrix}" ${axis})
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON row GET "${matrix}" ${axis} ${index})
    string(JSON name GET "${row}" name)
    list(APPEND ${axis}_rows ${name})
    string(REGEX REPLACE "\n *" "" ${axis}.${name} "${row}")
    foreach(key rank needs only)
      string(JSON value ERROR_VARIABLE absent GET "${row}" ${key})
      if(NOT absent)
        string(REPLACE " " ";" ${axis}.${name}.${key} "${value}")
      endif()
    endforeach()
  endforeach()
endforeach()

set(cell_settings ${ASSAY_CUDA_SETTINGS})
file(GLOB cell_recipe "${cell_root}/algorithms/module.*" "${cell_root}/bench/build/*"
  "${cell_root}/bench/toolchain/machine_code.cpp" "${cell_root}/bench/toolchain/symbols.cpp")

# Each of these builds the host rows as .cpp, and those that nvcc accepts as .cu too.
set(host_compilers "${CMAKE_CXX_COMPILER}" ${cuda_host} ${ASSAY_SECOND_COMPILER})
list(REMOVE_DUPLICATES host_compilers)
set(cu_compilers ${cuda_host})
if(ASSAY_CUDA_SETTINGS AND ASSAY_SECOND_COMPILER)
  set(accepted TRUE)
  assay_nvcc_accepts(accepted "${ASSAY_SECOND_COMPILER}")
  if(accepted)
    list(APPEND cu_compilers "${ASSAY_SECOND_COMPILER}")
  endif()
endif()
