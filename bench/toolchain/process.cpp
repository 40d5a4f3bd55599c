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
#include <filesystem>

#include "datasets/base/fail.hpp"
#include "datasets/base/stopwatch.hpp"

namespace assay {
namespace {

volatile std::sig_atomic_t interrupted = 0;

std::vector<char*> pointers_to(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size());
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  return pointers;
}

pid_t start(const std::string& program, const Launch& launch, int output, int errors) {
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
    if (launch.with_errors || launch.contained) {
      dup2(launch.with_errors ? output : errors, STDERR_FILENO);
    }
    if (launch.contained) {
      setsid();
      dup2(open(launch.input.c_str(), O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    if (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0) _exit(127);
    for (const int descriptor : launch.descriptors) fcntl(descriptor, F_SETFD, 0);
    if (getppid() == parent) execvpe(program.c_str(), arguments.data(), environment.data());
    _exit(127);
  }
  return child;
}

/// What a child writes to standard output or standard error.
class Stream {
 public:
  Stream(std::string& text, size_t most) : text_(text), most_(most) {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) fail(Exit::failed, "no pipe: {}", system_reason());
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() {
    for (const int end : ends_) close(end);
  }

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_writer() { close(std::exchange(ends_[1], -1)); }

  void take() {
    const ssize_t count = read(reader(), buffer_.data(), buffer_.size());
    if (count <= 0) {
      close(std::exchange(ends_[0], -1));
      return;
    }
    text_.append(buffer_.data(), std::min(static_cast<size_t>(count), most_ - text_.size()));
  }

 private:
  std::string& text_;
  size_t most_;
  std::array<int, 2> ends_{};
  std::array<char, 1 << 16> buffer_{};
};

bool has_ended(pid_t child) {
  siginfo_t info{};
  waitid(P_PID, static_cast<id_t>(child), &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid == child;
}

/// Reads until the child has ended and nothing is left. False if it stalled first.
bool collect(pid_t child, Stream& output, Stream& errors,
             const std::atomic<std::uint64_t>& progress, double patience) {
  Stopwatch still;
  std::uint64_t seen = progress;
  while (still.seconds() < patience && interrupted == 0) {
    const bool ended = has_ended(child);
    // A child closes its streams just before it ends.
    const bool closed = output.reader() < 0 && errors.reader() < 0;
    const timespec pause{0, closed ? 100'000 : 100'000'000};
    const timespec none{};
    std::array wanted{pollfd{output.reader(), POLLIN, 0}, pollfd{errors.reader(), POLLIN, 0}};
    if (ppoll(wanted.data(), wanted.size(), ended ? &none : &pause, nullptr) == 0 && ended) {
      return true;
    }
    if (wanted[0].revents != 0) output.take();
    if (wanted[1].revents != 0) errors.take();
    if (const std::uint64_t done = progress; std::exchange(seen, done) != done) still.lap();
  }
  return false;
}

}  // namespace

std::string variable(std::string_view name, const Words& environment) {
  const std::string key = std::string(name) + '=';
  for (const std::string& entry : environment) {
    if (entry.starts_with(key)) return entry.substr(key.size());
  }
  const char* value = std::getenv(std::string(name).c_str());
  return value == nullptr ? "" : value;
}

Words search_path(std::string_view list) {
  Words parts;
  for (size_t at = 0, end = 0; at < list.size(); at = end + 1) {
    end = std::min(list.find(':', at), list.size());
    if (end > at) parts.emplace_back(list.substr(at, end - at));
  }
  return parts;
}

std::optional<std::string> find_program(const std::string& name, const Words& environment) {
  const bool has_folder = name.contains('/');
  for (const std::string& folder :
       has_folder ? Words{""} : search_path(variable("PATH", environment))) {
    const std::filesystem::path path = std::filesystem::path(folder) / name;
    if (access(path.c_str(), X_OK) == 0 && !is_directory(path)) return absolute(path);
  }
  return std::nullopt;
}

void fail_on_interrupt() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, [](int) { interrupted = 1; }) == SIG_IGN) std::signal(number, SIG_IGN);
  }
}

Ending run_child(const Launch& launch, double patience,
                 const std::atomic<std::uint64_t>& progress) {
  const auto program = find_program(launch.arguments.front(), launch.environment);
  if (!program) {
    fail(Exit::unavailable, "{} is not on PATH, nor the path of a program", launch.arguments[0]);
  }
  Ending ending;
  const size_t most = launch.contained ? most_output : std::string::npos;
  Stream output(ending.output, most);
  Stream errors(ending.errors, most);
  const Stopwatch watch;
  const pid_t child = start(*program, launch, output.writer(), errors.writer());
  output.close_writer();
  errors.close_writer();
  ending.stalled = !collect(child, output, errors, progress, patience);
  ending.seconds = watch.seconds();
  if (ending.stalled) kill(child, SIGKILL);
  if (launch.contained) kill(-child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  if (interrupted != 0) fail(Exit::failed, "interrupted");
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    ending.processor_seconds +=
        static_cast<double>(time.tv_sec) + (1e-6 * static_cast<double>(time.tv_usec));
  }
  if (ending.stalled) {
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
