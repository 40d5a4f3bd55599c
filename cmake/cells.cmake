# Cells: each is one source under one row of bazel/matrix.bzl, built by the program build-cell.
# The functions that add cells read the variables of rows.cmake.

# Adds the cell ALGO.BACKEND.IMPL.UNIT.ROW, in `folder`, to `target`. A further argument is the host
# compiler; unless it is the project's, its name ends the row's.
function(assay_cell target folder source cell row)
  set(axis host)
  set(compiler "${CMAKE_CXX_COMPILER}")
  set(name ${cell}.${row})
  if(cell MATCHES "\\.gpu\\.")
    set(axis device)
    set(compiler "${cuda_host}")
  elseif(ARGN AND NOT ARGN STREQUAL compiler)
    set(compiler "${ARGN}")
    cmake_path(GET compiler FILENAME suffix)
    string(APPEND name "-${suffix}")
  endif()
  set(stem "${folder}/${name}")
  file(MAKE_DIRECTORY "${folder}")
  # Naming the program by its file keeps a cell from being built again whenever that is relinked.
  add_custom_command(OUTPUT "${stem}.so" BYPRODUCTS "${stem}.json" "${stem}.functions"
    COMMAND "$<TARGET_FILE:Assay::build-cell>" "${stem}" "${source}" "${${axis}.${row}}"
      "cxx=${compiler}" ${cell_settings}
    DEPENDS ${cell_recipe} DEPFILE "${stem}.d" WORKING_DIRECTORY "${cell_root}"
    COMMENT "Building the cell ${name}" VERBATIM)
  target_sources(${target} PRIVATE "${stem}.so")
  set_property(GLOBAL APPEND PROPERTY "assay_cells ${folder}" ${name})
endfunction()

function(assay_host_matrix target folder source algo impl)
  foreach(row IN LISTS host_rows)
    if((impl STREQUAL "tuned" AND NOT host.${row}.rank) OR
       (host.${row}.only AND NOT impl IN_LIST host.${row}.only))
      continue()
    endif()
    foreach(compiler IN LISTS host_compilers)
      set(where ${target} "${folder}" "${source}")
      assay_cell(${where} ${algo}.cpu.${impl}.cpp ${row} "${compiler}")
      if(compiler IN_LIST cu_compilers)
        assay_cell(${where} ${algo}.cpu.${impl}.cu ${row} "${compiler}")
      endif()
    endforeach()
  endforeach()
endfunction()

function(assay_device_matrix target folder source algo impl)
  foreach(row IN LISTS device_rows)
    assay_cell(${target} "${folder}" "${source}" ${algo}.gpu.${impl}.cu ${row})
  endforeach()
endfunction()

# Call it after a folder's last cell. The file `cells` lists them in the order of their rows, so
# `bench matrix` knows what is missing. Any other cell would go stale and still be run, so it goes.
function(assay_close_folder folder)
  get_property(names GLOBAL PROPERTY "assay_cells ${folder}")
  file(GLOB present RELATIVE "${folder}" "${folder}/*.*.*")
  foreach(file IN LISTS present)
    cmake_path(REMOVE_EXTENSION file LAST_ONLY OUTPUT_VARIABLE name)
    if(NOT name IN_LIST names)
      file(REMOVE "${folder}/${file}")
    endif()
  endforeach()
  list(JOIN names "\n" lines)
  file(WRITE "${folder}/cells" "${lines}\n")
endfunction()
