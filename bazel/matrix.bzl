# The flag matrix. The value is also JSON, which is how CMake reads it: no trailing commas.
#
# A row's `needs` are processor features, as /proc/cpuinfo names them. Of the rows that a
# processor can run, `bench` takes the one with the highest `rank`.
MATRIX = {
    "host": [
        {"name": "O3", "rank": 1, "needs": "", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math"},
        {"name": "O3-v3", "rank": 2, "needs": "avx2 bmi1 bmi2 f16c fma movbe abm", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v3"},
        {"name": "O3-v4", "rank": 3, "needs": "avx512f avx512bw avx512cd avx512dq avx512vl avx512_vnni avx512_vpopcntdq", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v4 -mavx512vnni -mavx512vpopcntdq"},
        {"name": "O3-amx", "rank": 4, "needs": "avx512f avx512bw avx512cd avx512dq avx512vl avx512_vnni avx512_vpopcntdq amx_tile amx_int8", "flags": "-O3 -DNDEBUG -fopenmp -fno-math-errno -fno-trapping-math -march=x86-64-v4 -mavx512vnni -mavx512vpopcntdq -mamx-tile -mamx-int8"}
    ],
    "device": [
        {"name": "O3", "rank": 1, "needs": "", "flags": "-O3 -DNDEBUG -Xcompiler=-fopenmp"}
    ]
}
