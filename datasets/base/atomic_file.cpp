#include "datasets/base/atomic_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "datasets/base/fail.hpp"
#include "datasets/base/write_all.hpp"

namespace assay {

namespace fs = std::filesystem;

AtomicFile::AtomicFile(const fs::path& path) : path_(path) {
  constexpr int flags = O_WRONLY | O_CLOEXEC;
  std::error_code ignored;
  if (fs::equivalent(path, "/dev/stdout", ignored)) {
    descriptor_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);  // It may be appending to a file.
  } else if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    descriptor_ = open(path.c_str(), flags);
  } else {
    path_ = fs::weakly_canonical(fs::absolute(path), ignored);  // Writes through a symlink.
    staging_ = fmt::format("{}.{}.part", path_.string(), getpid());
    descriptor_ = open(path_.parent_path().c_str(), flags | O_TMPFILE, 0666);
    if (descriptor_ < 0 && errno == EOPNOTSUPP) {  // NFS, for one, has no unnamed files.
      descriptor_ = open(staging_.c_str(), flags | O_CREAT | O_EXCL, 0666);
      named_ = true;
    }
  }
  if (descriptor_ < 0) fail(Exit::usage, "cannot write {}: {}", path.string(), system_reason());
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (named_) unlink(staging_.c_str());
}

void AtomicFile::write(std::string_view text) { write_all(descriptor_, text, path_.c_str()); }

void AtomicFile::commit() {
  if (staging_.empty()) return;
  const std::string unnamed = fmt::format("/proc/self/fd/{}", descriptor_);
  if (!named_ &&
      linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, staging_.c_str(), AT_SYMLINK_FOLLOW) != 0) {
    write_failed();
  }
  named_ = true;
  if (rename(staging_.c_str(), path_.c_str()) != 0) write_failed();
  named_ = false;
}

void AtomicFile::write_failed() const {
  fail(Exit::failed, "cannot write {}: {}", path_.string(), system_reason());
}

void write_file(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(text);
  file.commit();
}

void refuse_to_replace(const fs::path& output, const fs::path& input) {
  if (std::error_code absent; fs::equivalent(output, input == "-" ? "/dev/stdin" : input, absent)) {
    fail(Exit::usage, "writing {} would replace an input; choose another name", output.string());
  }
}

}  // namespace assay
