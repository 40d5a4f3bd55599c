#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "datasets/base/portable.hpp"

namespace io {
class LineReader;
}

namespace assay {

/// The lines of a UTF-8 `InputFile`, one at a time and without their endings. Tables, which are
/// parsed in parallel, use `TextFile`.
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

 private:
  std::string path_;
  std::unique_ptr<io::LineReader> reader_;
  u64 number_ = 0;
};

}  // namespace assay
