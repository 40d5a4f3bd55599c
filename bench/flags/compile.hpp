// A compile command taken apart, with its lists, files and variables of flags opened.
#pragma once

#include <filesystem>

#include "bench/flags/flag.hpp"

namespace assay::explain {

struct Compile {
  std::string program;
  Dialect dialect = Dialect::gnu;
  std::vector<Flag> flags{};  ///< In the order in which the host compiler meets them.
  std::string language{};     ///< The value of -x.
  Words sources{};
  Words unread{};  ///< Files of flags that could not be read.
  bool makes_code = true;
};

/// What a command runs amid.
struct Surroundings {
  Words variables{};  ///< NAME=VALUE. Only those that give nvcc flags are looked at.
  std::filesystem::path folder{};
  bool windows = false;
};

inline constexpr std::string_view nvcc_prepend = "NVCC_PREPEND_FLAGS";
inline constexpr std::string_view nvcc_append = "NVCC_APPEND_FLAGS";

bool is_source(std::string_view word);

/// `words` starts with the compiler.
Compile parse_compile(const Words& words, const Surroundings& surroundings = {});

}  // namespace assay::explain
