#include "datasets/text/lines.hpp"

// csv.h uses <limits> without including it.
#include <limits>
#include <utility>

#include <libfccp/csv.h>

#include "datasets/base/fail.hpp"
#include "datasets/io/input_file.hpp"

namespace assay {
namespace {

class FileBytes : public io::ByteSourceBase {
 public:
  explicit FileBytes(const std::string& path) : file_(path) {}

  /// Ends the last line, or the reader would look at a stale byte after it.
  int read(char* buffer, int size) override {
    auto count = static_cast<int>(file_.read_text({buffer, static_cast<size_t>(size)}));
    if (count > 0) line_open_ = buffer[count - 1] != '\n';
    if (count < size && std::exchange(line_open_, false)) buffer[count++] = '\n';
    return count;
  }

 private:
  InputFile file_;
  bool line_open_ = false;
};

}  // namespace

Lines::Lines(const std::string& path)
    : path_(path),
      reader_(std::make_unique<io::LineReader>(path, std::make_unique<FileBytes>(path))) {}

Lines::~Lines() = default;

std::optional<std::string_view> Lines::next() {
  ++number_;
  const char* text = nullptr;
  try {
    text = reader_->next_line();
  } catch (const io::error::line_length_limit_exceeded&) {
    fail(Exit::limit, "{}, line {} is longer than the limit of 16 MiB", path_, number_);
  }
  if (text == nullptr) return std::nullopt;
  std::string_view line(text);
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

}  // namespace assay
