#pragma once

#include <cstdlib>
#include <filesystem>

#include "datasets/base/fail.hpp"

namespace assay {

/// A temporary folder that goes when this does.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "assay-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr) {
      fail(Exit::failed, "cannot make the folder {}: {}", pattern, system_reason());
    }
    folder_ = pattern;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::string path(const std::string& name) const { return folder_ / name; }

 private:
  std::filesystem::path folder_;
};

}  // namespace assay
