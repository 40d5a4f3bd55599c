// The functions in an object file, hashed so that two builds can be compared.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace assay {

struct Function {
  /// Of its bytes and of what they refer to, but not of where anything lies.
  std::uint64_t hash = 0;
  std::uint64_t bytes = 0;

  bool operator==(const Function&) const = default;
};

/// By demangled name.
using Functions = std::map<std::string, Function>;

/// `path` is a cubin, or an object compiled with -ffunction-sections. What nvcc adds to register a
/// unit is left out.
Functions functions_in(const std::string& path);

/// The one function that stands for a file of PTX; none if it has no kernel.
Functions ptx_in(const std::string& path);

/// 16 hex digits.
std::string code_hash(const Functions& functions);

/// The functions that differ or that one side lacks, without their template arguments and
/// parameters. The one with the most code comes first.
std::vector<std::string> differing_functions(const Functions& a, const Functions& b);

}  // namespace assay
