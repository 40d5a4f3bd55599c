#include "bench/measure/waiting.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

namespace assay {
namespace {

/// By thread. A kernel that keeps no such count gives zeros.
std::map<std::string, double> seconds_waited() {
  std::map<std::string, double> waits;
  for (const std::filesystem::path& task : std::filesystem::directory_iterator("/proc/self/task")) {
    double running = 0;
    double waiting = 0;
    std::ifstream(task / "schedstat") >> running >> waiting;
    waits[task.filename()] = waiting * 1e-9;
  }
  return waits;
}

}  // namespace

WaitWatch::WaitWatch() : before_(seconds_waited()) {}

double WaitWatch::share() const {
  double longest = 0;
  for (const auto& [thread, seconds] : seconds_waited()) {
    const auto earlier = before_.find(thread);
    longest = std::max(longest, seconds - (earlier == before_.end() ? 0 : earlier->second));
  }
  return std::min(longest / watch_.seconds(), 1.0);
}

}  // namespace assay
