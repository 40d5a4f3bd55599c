#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "datasets/base/shared_memory.hpp"

struct gzFile_s;

namespace assay {

/// The bytes of a file or a pipe, gzipped or not. "-" is standard input.
class InputFile {
 public:
  explicit InputFile(const std::string& path);

  /// Fills `buffer`, unless the file ends first.
  size_t read(std::span<char> buffer);
  /// The same, refusing a NUL.
  size_t read_text(std::span<char> buffer);
  /// Whether the next byte is `byte`, which stays unread.
  bool next_is(u8 byte);

  /// The unread bytes, if they lie in a file as they are.
  [[nodiscard]] std::optional<Region> rest() const;
  /// How much of the file has been read, up to 1. For a pipe, 0.
  [[nodiscard]] double part_read() const;
  /// For messages; it is the path, unless that is "-".
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  int descriptor_;  ///< `file_` owns it.
  size_t start_ = 0;
  size_t size_ = 0;  ///< 0 for a pipe.
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace assay
