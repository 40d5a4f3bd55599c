// The programs that lie between a slow build and a fast one.
#pragma once

#include "bench/explain/search.hpp"
#include "bench/flags/compile.hpp"
#include "bench/flags/differences.hpp"

namespace assay::explain {

/// A difference of flags; or, with none, of the compiler, the language and the files together.
using Factor = std::optional<Difference>;

/// The likeliest cause first, and last what should favour side `slow`. If moving all those
/// would not give the fast side's list of flags, one more stands for the rest.
std::vector<Factor> factors_between(const Compile& a, const Compile& b, size_t slow);

std::string label_of(const Factor& factor, const Compile& a, const Compile& b);

/// For a difference of flags, on side `slow`.
Cause blame_flags(const Difference& difference, size_t slow, Dialect compiler);

/// `slow` with the `moved` of `factors` as `fast` has them, each in the place of its own.
Compile blend_of(const Compile& slow, const Compile& fast, const std::vector<Factor>& factors,
                 const Moved& moved);

}  // namespace assay::explain
