find_package(GTest REQUIRED)

# A folder of cells in which `tuned` goes wrong as $ASSAY_FAULT says, beside a sound `plain`.
set(faulty_dir "${PROJECT_BINARY_DIR}/faulty-cells")
add_custom_target(faulty_cells)
assay_cell(faulty_cells "${faulty_dir}" tests/cells/faulty_kmeans.cpp kmeans.cpu.tuned.cpp O3)
assay_cell(faulty_cells "${faulty_dir}" cpu/kmeans/plain.cpp kmeans.cpu.plain.cpp O3)

# For scripts/try-gate.
add_custom_target(slowed_cell)
assay_cell(slowed_cell "${PROJECT_BINARY_DIR}/slowed-cell" tests/cells/slowed.cpp kmeans.cpu.tuned.cpp O3)

# A corner of the flag matrix.
add_custom_target(small_matrix)
set(host_rows default O3)
assay_host_matrix(small_matrix "${PROJECT_BINARY_DIR}/small-matrix" cpu/kmeans/plain.cpp kmeans plain)
assay_close_folder("${PROJECT_BINARY_DIR}/small-matrix")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp support/*.cpp)
add_executable(tests ${sources})
assay_unite_folders(tests)
add_dependencies(tests bench cells faulty_cells small_matrix)
target_compile_options(tests PRIVATE -O1) # Under the sanitizers, `assay` overrides it.
target_compile_definitions(tests PRIVATE ASSAY_SAMPLES="${PROJECT_SOURCE_DIR}/datasets/samples")
target_link_libraries(tests PRIVATE assay GTest::gmock_main ZLIB::ZLIB)
add_test(NAME tests COMMAND tests)
