# The tools and libraries of a CPU-only build, for machines without apt; see docs/installing.md.
name: assay
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark
  - cli11
  - cmake >=3.25
  - cxx-compiler
  - eigen 3.4.*
  - elfutils
  - fmt 10.*
  - libboost-devel
  - make
  - nlohmann_json
  - xxhash
  - zlib
