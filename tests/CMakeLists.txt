find_package(GTest REQUIRED)

# A folder of cells in which `tuned` goes wrong as $ASSAY_FAULT says, beside a sound `plain`.
set(faulty_dir "${PROJECT_BINARY_DIR}/faulty-cells")
add_custom_target(faulty_cells)
assay_cell(TARGET faulty_cells DIR "${faulty_dir}" SOURCE tests/cells/faulty_kmeans.cpp
  ALGO kmeans BACKEND cpu IMPL tuned ROW 0)
assay_cell(TARGET faulty_cells DIR "${faulty_dir}" SOURCE cpu/kmeans/plain.cpp
  ALGO kmeans BACKEND cpu IMPL plain ROW 0)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(tests ${sources})
assay_unite_folders(tests)
add_dependencies(tests bench cells faulty_cells)
target_compile_options(tests PRIVATE -O1)
target_compile_definitions(tests PRIVATE ASSAY_SAMPLES="${PROJECT_SOURCE_DIR}/datasets/samples")
target_link_libraries(tests PRIVATE assay GTest::gmock_main ZLIB::ZLIB)
add_test(NAME tests COMMAND tests)
