#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "datasets/base/portable.hpp"

namespace io {
class LineReader;
}

namespace assay {

/// The lines of a UTF-8 text file, gzipped or not, without their endings. "-" is standard input.
class Lines {
 public:
  explicit Lines(const std::string& path);
  Lines(const Lines&) = delete;
  Lines& operator=(const Lines&) = delete;
  ~Lines();

  /// The next line, valid until the call after; nothing at the end.
  std::optional<std::string_view> next();
  /// The number of the line that `next` gave last, from 1.
  [[nodiscard]] u64 number() const { return number_; }
  [[nodiscard]] const std::string& path() const { return path_; }

  /// Lets a line hold a bare CR, as what a terminal showed does.
  void allow_returns() { returns_allowed_ = true; }

  /// Keeps the lines from the start of the file, for `rewind` to give again, even from a pipe.
  void mark() { keeping_ = true; }
  void rewind() {
    keeping_ = false;
    number_ = 0;
  }

 private:
  std::string path_;
  std::unique_ptr<io::LineReader> reader_;
  u64 number_ = 0;
  bool returns_allowed_ = false;
  bool keeping_ = false;
  std::vector<std::string> kept_;
};

}  // namespace assay
