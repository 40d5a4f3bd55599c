#include "bench/toolchain/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "datasets/base/fail.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

pid_t start(const Launch& launch, int output) {
  std::vector<char*> arguments = pointers_to(launch.arguments);
  std::vector<char*> environment = pointers_to(launch.environment);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view name(*entry, std::strcspn(*entry, "=") + 1);
    const auto overrides = [&](const std::string& own) { return own.starts_with(name); };
    if (std::ranges::none_of(launch.environment, overrides)) environment.push_back(*entry);
  }
  arguments.push_back(nullptr);
  environment.push_back(nullptr);

  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child < 0) fail(Exit::failed, "cannot start {}: {}", arguments[0], system_reason());
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    if (launch.with_errors) dup2(output, STDERR_FILENO);
    for (const int descriptor : launch.descriptors) fcntl(descriptor, F_SETFD, 0);
    if (getppid() == parent) execvpe(arguments[0], arguments.data(), environment.data());
    _exit(127);
  }
  return child;
}

/// Reads to the end. False if the child stalled first.
bool collect(int descriptor, const std::atomic<std::uint64_t>& progress, double patience,
             std::string& output) {
  constexpr int poll_milliseconds = 100;
  Stopwatch still;
  std::uint64_t seen = progress;
  std::array<char, 1 << 16> buffer{};
  while (still.seconds() < patience) {
    pollfd wanted{descriptor, POLLIN, 0};
    if (poll(&wanted, 1, poll_milliseconds) > 0) {
      const ssize_t count = read(descriptor, buffer.data(), buffer.size());
      if (count <= 0) return true;
      output.append(buffer.data(), static_cast<size_t>(count));
    }
    if (const std::uint64_t done = progress; std::exchange(seen, done) != done) still.lap();
  }
  return false;
}

}  // namespace

Ending run_child(const Launch& launch, double patience,
                 const std::atomic<std::uint64_t>& progress) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail(Exit::failed, "no pipe: {}", system_reason());
  const pid_t child = start(launch, ends[1]);
  close(ends[1]);
  Ending ending;
  const bool ended = collect(ends[0], progress, patience, ending.output);
  close(ends[0]);
  if (!ended) kill(child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    ending.processor_seconds +=
        static_cast<double>(time.tv_sec) + (1e-6 * static_cast<double>(time.tv_usec));
  }
  if (!ended) {
    ending.fault = fmt::format("it made no progress for {} s (--timeout)", patience);
  } else if (WIFSIGNALED(status)) {
    ending.fault = fmt::format("it died: {}", strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != 0) {
    ending.fault = fmt::format("it exited with status {}", WEXITSTATUS(status));
  }
  return ending;
}

Ending run_tool(const Words& command, const Words& environment) {
  constexpr double an_hour = 3600;
  Ending ending = run_child({command, environment, {}, true}, an_hour);
  if (!ending.fault.empty()) {
    fail(Exit::failed, "{}\n{}{}", join_words(command), ending.output, ending.fault);
  }
  return ending;
}

}  // namespace assay
