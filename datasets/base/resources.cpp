#include "datasets/base/resources.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <vector>

#include "datasets/base/fail.hpp"

namespace assay {
namespace {

namespace fs = std::filesystem;

/// The folders whose limits bind this process: its cgroup and each parent, in v1 and v2.
std::vector<fs::path> cgroup_folders(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(list, id, ':') &&
                                           std::getline(list, controllers, ':') &&
                                           std::getline(list, group);) {
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

/// The first two numbers of a file; 0 for one that is absent, such as "max".
std::array<double, 2> numbers_in(const fs::path& file) {
  std::array<double, 2> numbers{};
  std::ifstream(file) >> numbers[0] >> numbers[1];
  return numbers;
}

u64 find_memory_limit() {
  auto limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize();
  for (const fs::path& folder : cgroup_folders("/")) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (const double bytes = numbers_in(folder / name)[0]; bytes > 0) {
        limit = std::min(limit, bytes);
      }
    }
  }
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min<u64>(static_cast<u64>(limit), address_space.rlim_cur);
}

}  // namespace

int threads_within_quota(int visible, const fs::path& root) {
  double threads = visible;
  for (const fs::path& folder : cgroup_folders(root)) {
    const std::array v1{numbers_in(folder / "cpu.cfs_quota_us")[0],
                        numbers_in(folder / "cpu.cfs_period_us")[0]};
    for (const auto [quota, period] : {v1, numbers_in(folder / "cpu.max")}) {
      if (quota > 0 && period > 0) threads = std::min(threads, quota / period);
    }
  }
  return std::max(1, static_cast<int>(threads));
}

int usable_threads() {
  std::array<cpu_set_t, 8> allowed{};
  sched_getaffinity(0, sizeof allowed, allowed.data());
  return threads_within_quota(CPU_COUNT_S(sizeof allowed, allowed.data()));
}

u64 memory_limit() {
  static const u64 limit = find_memory_limit();
  return limit;
}

void require_memory(double bytes, std::string_view what) {
  const auto limit = static_cast<double>(memory_limit());
  if (bytes > limit) {
    fail(Exit::limit, "{} would need {} of memory; the limit here is {}", what, format_bytes(bytes),
         format_bytes(limit));
  }
}

std::string format_bytes(double bytes) {
  constexpr std::array units{"B", "kB", "MB", "GB", "TB", "PB"};
  size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units.at(unit));
}

}  // namespace assay
