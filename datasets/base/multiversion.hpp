// Compiles hot code of the harness for several instruction sets, and picks one as it runs. Cells do
// not use this: a row of the flag matrix fixes their instruction set.
//
// GCC 16's `target_clones` silently leaves some instances of a template without their clones.
#pragma once

namespace assay {

template <class Work>
[[gnu::target("arch=x86-64-v4"), gnu::flatten]] auto on_x86_64_v4(Work work) {
  return work();
}

template <class Work>
[[gnu::target("arch=x86-64-v3"), gnu::flatten]] auto on_x86_64_v3(Work work) {
  return work();
}

/// Calls `work` with the best instructions that this processor has. That reaches what can be
/// inlined into it, so it must open no parallel region.
template <class Work>
auto multiversion(Work work) {
  if (__builtin_cpu_supports("x86-64-v4")) return on_x86_64_v4(work);
  if (__builtin_cpu_supports("x86-64-v3")) return on_x86_64_v3(work);
  return work();
}

}  // namespace assay
