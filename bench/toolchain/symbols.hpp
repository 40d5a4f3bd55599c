#pragma once

#include <string>

namespace assay {

/// With the parts of names that nvcc makes from a file's path replaced by fixed ones.
std::string without_generated_names(std::string text);

/// Demangled, and without generated names or the numbers of a function's clones.
std::string stable_name(const std::string& symbol);

/// A demangled name without its return type, template arguments, parameters and lambdas.
std::string short_name(std::string name);

}  // namespace assay
