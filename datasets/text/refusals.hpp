// Faults that any table can have, in the same words for each.
#pragma once

#include "datasets/base/fail.hpp"
#include "datasets/base/portable.hpp"

namespace assay {

[[noreturn]] inline void refuse_open_quote(const std::string& path, u64 line) {
  fail(Exit::usage, "{}, line {}: a quote is never closed", path, line);
}

[[noreturn]] inline void refuse_width(const std::string& path, u64 line, size_t fields,
                                      size_t width) {
  fail(Exit::usage, "{}, line {}: {} field{}, where the table has {}", path, line, fields,
       fields == 1 ? "" : "s", width);
}

[[noreturn]] inline void ask_for_header(const std::string& path, u64 line) {
  fail(Exit::usage, "{}, line {}: this could be a header or data; say --header yes or --header no",
       path, line);
}

}  // namespace assay
