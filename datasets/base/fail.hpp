#pragma once

#include <fmt/format.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "datasets/base/error.hpp"

namespace assay {

template <class... Args>
[[noreturn]] void fail(Exit status, fmt::format_string<Args...> format, Args&&... args) {
  throw Error(status, fmt::format(format, std::forward<Args>(args)...));
}

/// The text of the current `errno`.
inline std::string system_reason() { return std::generic_category().message(errno); }

}  // namespace assay
