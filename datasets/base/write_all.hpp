#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "datasets/base/error.hpp"

namespace assay {

/// `name` is the file's, for the message if it cannot be written.
inline void write_all(int descriptor, std::string_view text, const char* name,
                      Exit on_failure = Exit::failed) {
  while (!text.empty()) {
    const ssize_t written = ::write(descriptor, text.data(), text.size());
    if (written < 0) {
      const std::string reason = std::generic_category().message(errno);
      throw Error(on_failure, std::string("cannot write ") + name + ": " + reason);
    }
    text.remove_prefix(static_cast<size_t>(written));
  }
}

}  // namespace assay
