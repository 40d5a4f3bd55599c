#include "datasets/text/lines.hpp"

// csv.h uses <limits> without including it.
#include <limits>

#include <libfccp/csv.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "datasets/base/fail.hpp"

namespace assay {
namespace {

/// A file's bytes through zlib, which passes uncompressed ones along unchanged.
class FileBytes : public io::ByteSourceBase {
 public:
  explicit FileBytes(const std::string& path)
      : path_(path),
        file_(path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rbe"),
              gzclose) {
    if (!file_) fail(Exit::usage, "cannot open {}: {}", path, system_reason());
  }

  int read(char* buffer, int size) override {
    // Faulting the buffer in by small pages would take longer than reading the file.
    constexpr size_t page = 4096;
    const size_t offset = reinterpret_cast<std::uintptr_t>(buffer) % page;
    madvise(buffer - offset, offset + static_cast<size_t>(size), MADV_HUGEPAGE);
    const int count = gzread(file_.get(), buffer, static_cast<unsigned>(size));
    int status = Z_OK;
    const char* reason = gzerror(file_.get(), &status);
    if (status != Z_OK) fail(Exit::usage, "cannot read {}", reason);
    // The line reader would cut a line short at a NUL.
    if (std::memchr(buffer, 0, static_cast<size_t>(count)) != nullptr) {
      fail(Exit::usage, "{} holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text",
           path_);
    }
    return count;
  }

 private:
  std::string path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

}  // namespace

Lines::Lines(const std::string& path)
    : path_(path),
      reader_(std::make_unique<io::LineReader>(path, std::make_unique<FileBytes>(path))) {}

Lines::~Lines() = default;

std::optional<std::string_view> Lines::next() {
  ++number_;
  if (number_ <= kept_.size()) return kept_[number_ - 1];
  const char* text = nullptr;
  try {
    text = reader_->next_line();
  } catch (const io::error::line_length_limit_exceeded&) {
    fail(Exit::limit, "{}, line {}: a line may have 16 MiB at most", path_, number_);
  }
  if (text == nullptr) return std::nullopt;
  std::string_view line(text);
  while (line.ends_with('\r')) line.remove_suffix(1);
  if (!returns_allowed_ && line.find('\r') != std::string_view::npos) {
    fail(Exit::usage, "{}, line {}: lines end in a bare CR; save the file with LF or CRLF endings",
         path_, number_);
  }
  if (keeping_) kept_.emplace_back(line);
  return line;
}

}  // namespace assay
