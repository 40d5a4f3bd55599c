#include "bench/cli/progress_bar.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

void paint(const std::stop_token& stop, const std::string& label, const Progress& progress) {
  constexpr u64 width = 30;
  constexpr std::chrono::milliseconds interval{250};
  constexpr std::string_view clear_line = "\r\033[K";
  const Stopwatch watch;
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any wake;
  while (!wake.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    const u64 filled = std::min(width, width * progress.done / std::max<u64>(progress.total, 1));
    fmt::print(stderr, "{}{} [{:<{}}] {:.0f} s", clear_line, label, std::string(filled, '#'), width,
               watch.seconds());
  }
  fmt::print(stderr, "{}", clear_line);
}

}  // namespace

ProgressBar::ProgressBar(std::string label, Progress& progress) {
  progress.done = 0;
  if (isatty(STDERR_FILENO) == 0) return;
  painter_ = std::jthread(paint, std::move(label), std::cref(progress));
}

}  // namespace assay
