#pragma once

#include <filesystem>

namespace assay {

/// A path such as share/assay/suites, under the folder that holds this program's bin/.
inline std::filesystem::path installed(const std::filesystem::path& relative) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path() / relative;
}

}  // namespace assay
