# An install has the shape of the build folder, and `bench` finds every part from its own place.
install(TARGETS bench DESTINATION bin)
install(TARGETS build-cell DESTINATION lib/assay)
if(TARGET mpi)
  install(TARGETS mpi DESTINATION lib/assay)
endif()
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/assay" DESTINATION share)
install(DIRECTORY docs DESTINATION share/doc/assay)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION share/doc/assay)
install(FILES bench/cli/completion/bench.bash DESTINATION share/bash-completion/completions RENAME bench)
install(FILES bench/cli/completion/bench.fish DESTINATION share/fish/vendor_completions.d)
install(FILES bench/cli/completion/bench.zsh DESTINATION share/zsh/site-functions RENAME _bench)

# The matrix goes along as far as it is built. A cell that only an earlier install had would still
# be run, so it goes.
install(CODE "set(assay_built \"${PROJECT_BINARY_DIR}/lib/assay\")")
install(CODE [[
  get_filename_component(assay_installed "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/assay" ABSOLUTE)
  file(GLOB assay_files RELATIVE "${assay_installed}"
    "${assay_installed}/cells/*.*.*" "${assay_installed}/matrix/*.*.*")
  foreach(file IN LISTS assay_files)
    if(NOT EXISTS "${assay_built}/${file}")
      file(REMOVE "${assay_installed}/${file}")
    endif()
  endforeach()
]])
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/assay/cells" "${PROJECT_BINARY_DIR}/lib/assay/matrix"
  DESTINATION lib/assay PATTERN "*.d" EXCLUDE)

# The kit: as much of the source tree as a user's kernel needs.
install(DIRECTORY algorithms cpu gpu DESTINATION share/assay/kit
  FILES_MATCHING REGEX "\\.(hpp|cuh)$|/module\\.[a-z]+$")
install(DIRECTORY datasets/base DESTINATION share/assay/kit/datasets FILES_MATCHING PATTERN "*.hpp")
install(FILES bazel/matrix.bzl DESTINATION share/assay/kit/bazel)
install(FILES cmake/cells.cmake cmake/cuda.cmake cmake/kernel.cmake cmake/rows.cmake
  DESTINATION share/assay/kit/cmake)

# find_package(Assay) takes the build folder too, whose kit is the source tree.
include(CMakePackageConfigHelpers)
set(version_file "${PROJECT_BINARY_DIR}/lib/cmake/Assay/AssayConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY SameMinorVersion)
set(kit "${PROJECT_SOURCE_DIR}")
configure_file(cmake/AssayConfig.cmake.in lib/cmake/Assay/AssayConfig.cmake @ONLY)
set(kit [[${Assay_PREFIX}/share/assay/kit]])
configure_file(cmake/AssayConfig.cmake.in generated/AssayConfig.cmake.installed @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/generated/AssayConfig.cmake.installed" DESTINATION lib/cmake/Assay
  RENAME AssayConfig.cmake)
install(FILES "${version_file}" DESTINATION lib/cmake/Assay)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# What only the Debian package holds.
set(in_package COMPONENT package EXCLUDE_FROM_ALL)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package-cells/" DESTINATION lib/assay/cells ${in_package}
  FILES_MATCHING REGEX "\\.(so|json|functions)$")
install(FILES bench/cli/completion/bench.zsh DESTINATION share/zsh/vendor-completions RENAME _bench
  ${in_package})
install(FILES LICENSE DESTINATION share/doc/assay RENAME copyright ${in_package})

set(CPACK_GENERATOR DEB)
set(CPACK_MONOLITHIC_INSTALL ON)
set(CPACK_INSTALL_CMAKE_PROJECTS
  "${PROJECT_BINARY_DIR}" Assay ALL / "${PROJECT_BINARY_DIR}" Assay package /)
set(CPACK_PACKAGE_CONTACT "The Assay developers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION "The command bench times k-means, frequent itemsets and vector operations
on the CPU and the GPU, verifies every answer, and explains why builds differ.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/cmake/package.cmake")
set(CPACK_ASSAY_BUILD "${PROJECT_BINARY_DIR}")
set(CPACK_ASSAY_CUDA "${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR}")
include(CPack)
