#pragma once

#include <fstream>
#include <sstream>
#include <string>

namespace assay {

/// The bytes of a small file; none if it cannot be read.
inline std::string read_file(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace assay
