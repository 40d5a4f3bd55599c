// Everything is read through zlib, which passes uncompressed bytes along unchanged.
#include "datasets/io/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cstring>

#include "datasets/base/fail.hpp"

namespace assay {

InputFile::InputFile(const std::string& path)
    : name_(path == "-" ? "standard input" : path),
      descriptor_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      file_(gzdopen(descriptor_, "rb"), gzclose) {
  struct stat status{};
  if (!file_ || fstat(descriptor_, &status) != 0) {
    fail(Exit::usage, "cannot open {}: {}", name_, system_reason());
  }
  if (S_ISDIR(status.st_mode)) fail(Exit::usage, "{} is a folder; give a file", name_);
  if (S_ISREG(status.st_mode)) {
    start_ = static_cast<size_t>(lseek(descriptor_, 0, SEEK_CUR));
    size_ = static_cast<size_t>(status.st_size);
  } else {
    fcntl(descriptor_, F_SETPIPE_SZ, 1 << 20);  // The writer then runs while we parse.
  }
  gzbuffer(file_.get(), 1 << 15);
}

size_t InputFile::read(std::span<char> buffer) {
  const size_t count = gzfread(buffer.data(), 1, buffer.size(), file_.get());
  int status = Z_OK;
  const std::string_view reason = gzerror(file_.get(), &status);
  // zlib puts its own name for the file first.
  if (status != Z_OK) {
    fail(Exit::usage, "cannot read {}: {}", name_, reason.substr(reason.find(' ') + 1));
  }
  return count;
}

size_t InputFile::read_text(std::span<char> buffer) {
  const size_t count = read(buffer);
  if (std::memchr(buffer.data(), 0, count) != nullptr) {
    fail(Exit::usage, "{} holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text",
         name_);
  }
  return count;
}

bool InputFile::next_is(u8 byte) {
  char next = 0;
  return read({&next, 1}) == 1 && gzungetc(static_cast<u8>(next), file_.get()) == byte;
}

std::optional<Region> InputFile::rest() const {
  const size_t at = start_ + static_cast<size_t>(gztell(file_.get()));
  if (size_ == 0 || at > size_ || gzdirect(file_.get()) == 0) return std::nullopt;
  return Region{descriptor_, at, size_ - at};
}

double InputFile::part_read() const {
  if (size_ <= start_) return 0;
  return static_cast<double>(static_cast<size_t>(gzoffset(file_.get())) - start_) /
         static_cast<double>(size_ - start_);
}

}  // namespace assay
