#include "bench/ranks/launched.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <unistd.h>

#include <array>

#include "bench/toolchain/installed.hpp"
#include "bench/toolchain/process.hpp"
#include "datasets/base/fail.hpp"
#include "datasets/base/resources.hpp"
#include "datasets/base/shares.hpp"

namespace assay {

LaunchedRanks* join_ranks() {
  const std::string count = variable("OMPI_COMM_WORLD_SIZE");
  if (count.empty() || count == "1") return nullptr;
  // Open MPI's own plug-ins need its symbols.
  void* module = dlopen(installed("lib/assay/mpi.so").c_str(), RTLD_NOW | RTLD_GLOBAL);
  void* join = module != nullptr ? dlsym(module, "assay_join") : nullptr;
  if (join == nullptr) {
    if (variable("OMPI_COMM_WORLD_RANK") != "0") _exit(0);  // The first gives the reason.
    fail(Exit::unavailable,
         "this build cannot run under mpirun; install libopenmpi-dev and build again with CMake "
         "({})",
         dlerror());
  }
  LaunchedRanks* ranks = reinterpret_cast<LaunchedRanks* (*)()>(join)();
  use_ranks(*ranks);
  return ranks;
}

int threads_for_rank() {
  // The host's name, and then the processors that this process may use.
  constexpr size_t name_size = 256;
  alignas(cpu_set_t) std::array<char, name_size + (8 * sizeof(cpu_set_t))> place{};
  gethostname(place.data(), name_size);
  sched_getaffinity(0, place.size() - name_size, reinterpret_cast<cpu_set_t*>(&place[name_size]));
  const auto sharing = std::ranges::count(job_ranks().each(place), place);
  return std::max(1, usable_threads() / static_cast<int>(sharing));
}

}  // namespace assay
