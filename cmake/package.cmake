# CPack reads this before it packs. It builds the cells that other machines need, unless it is given
# -D ASSAY_AS_BUILT=ON, and finds the package's dependencies.
set(build "${CPACK_ASSAY_BUILD}")
if(NOT ASSAY_AS_BUILT)
  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  foreach(target all package_cells)
    execute_process(COMMAND "${CMAKE_COMMAND}" --build "${build}" --target ${target} --parallel ${cores}
      COMMAND_ERROR_IS_FATAL ANY)
  endforeach()
endif()
if(NOT CPACK_GENERATOR STREQUAL "DEB")
  return()
endif()

# CPack's own scan would make Open MPI and cuBLAS needs of the whole package.
find_program(shlibdeps dpkg-shlibdeps)
if(NOT shlibdeps)
  message(FATAL_ERROR "A Debian package needs dpkg-shlibdeps; install dpkg-dev")
endif()
file(GLOB host_cells "${build}/lib/assay/cells/*.cpu.*.so")
file(WRITE "${build}/generated/debian/control" "")
execute_process(
  COMMAND "${shlibdeps}" -O --warnings=0 --ignore-missing-info
    "${build}/bin/bench" "${build}/lib/assay/build-cell" ${host_cells}
  WORKING_DIRECTORY "${build}/generated" OUTPUT_VARIABLE found OUTPUT_STRIP_TRAILING_WHITESPACE
  COMMAND_ERROR_IS_FATAL ANY)
string(REPLACE "shlibs:Depends=" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${found}")
# The scan finds too old a runtime if GCC was installed by other means, and then no package can
# meet the true need.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libstdc++6 (>= 16), libgomp1 (>= 16)")

# For a user's own kernels, and for `bench explain`.
set(suggests "cmake (>= 4.4)" g++-16 make)
if(EXISTS "${build}/lib/assay/mpi.so")
  list(APPEND suggests openmpi-bin)
endif()
file(GLOB gpu_cells "${build}/lib/assay/cells/*.gpu.*.so")
if(gpu_cells)
  list(APPEND suggests "libcuda1 | cuda-drivers" libcublas-${CPACK_ASSAY_CUDA})
endif()
list(JOIN suggests ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
