# The tools and libraries of a CPU-only build, for machines without apt; see docs/installing.md.
name: assay
channels:
  - conda-forge
  - nodefaults
dependencies:
  - benchmark
  - cli11
  - cmake >=4.4
  - eigen
  - elfutils
  - fmt
  - gxx >=16
  - libboost-devel
  - make
  - nlohmann_json
  - xxhash
  - zlib
