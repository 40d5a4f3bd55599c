#pragma once

/// Compiles a hot function of the harness for several instruction sets; the loader picks one.
/// Cells do not use this: a row of the flag matrix fixes their instruction set.
#ifdef __clang__
#define ASSAY_MULTIVERSION
#else
#define ASSAY_MULTIVERSION \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default"), flatten))
#endif
