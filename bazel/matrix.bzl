# The flag matrix; docs/matrix.md explains a row's keys. The value is also JSON, which is how CMake
# reads it: no comments inside, and no trailing commas.
MATRIX = {
    "host": [
        {"name": "default", "flags": ""},
        {"name": "O0", "flags": "-O0 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math"},
        {"name": "O1", "flags": "-O1 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math"},
        {"name": "O2", "flags": "-O2 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math"},
        {"name": "O3", "rank": 1, "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math"},
        {"name": "O3-eigen", "only": "library", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -DEIGEN_NO_CUDA"},
        {"name": "O3-serial", "flags": "-O3 -DNDEBUG -fno-math-errno -fno-trapping-math"},
        {"name": "O3-fast-math", "flags": "-O3 -DNDEBUG -fopenmp -ffast-math"},
        {"name": "O3-v3", "rank": 2, "needs": "avx2 bmi1 bmi2 f16c fma movbe abm", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v3"},
        {"name": "O3-v4", "rank": 3, "needs": "avx512f avx512bw avx512cd avx512dq avx512vl avx512_vnni avx512_vpopcntdq", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v4 -mavx512vnni -mavx512vpopcntdq"},
        {"name": "O3-amx", "rank": 4, "needs": "avx512f avx512bw avx512cd avx512dq avx512vl avx512_vnni avx512_vpopcntdq amx_tile amx_int8", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v4 -mavx512vnni -mavx512vpopcntdq -mamx-tile -mamx-int8"}
    ],
    "device": [
        {"name": "O3", "rank": 1, "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp"},
        {"name": "default", "flags": ""},
        {"name": "G", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp -G"},
        {"name": "ptxas-O0", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp -Xptxas=-O0"},
        {"name": "fast-math", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp --use_fast_math"},
        {"name": "no-fmad", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp -fmad=false"},
        {"name": "old-ptx", "architectures": "compute_75", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp"},
        {"name": "1-arch", "architectures": "sm_90", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp"},
        {"name": "4-archs", "architectures": "sm_75 sm_80 sm_86 sm_90", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp"}
    ]
}
