#pragma once

#include <filesystem>
#include <string_view>

namespace assay {

/// A file that appears whole or not at all. Until `commit` it has no name, so a kill or a full
/// disk leaves nothing behind and any earlier file untouched. A pipe, a device or standard output
/// is written directly.
class AtomicFile {
 public:
  /// Fails at once if `path` cannot be written, so open it before long work.
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view text);
  void commit();
  /// For a child process to write through.
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  [[noreturn]] void write_failed() const;

  std::filesystem::path path_;
  std::filesystem::path staging_;  ///< The name before the rename; empty for a pipe or device.
  int descriptor_ = -1;
  bool named_ = false;
};

/// Through an `AtomicFile`.
void write_file(const std::filesystem::path& path, std::string_view text);

/// Fails if `output` is the file `input`, under any name.
void refuse_to_replace(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace assay
