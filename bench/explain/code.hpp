// Why two builds with equal flags differ: their macros, headers and machine code.
#pragma once

#include "bench/explain/workshop.hpp"
#include "bench/flags/explanation.hpp"

namespace assay::explain {

/// False also if that is unknown, as when -flto leaves no machine code in the objects.
bool have_same_code(const Program& a, const Program& b);

bool has_kernels(const Program& program);

struct Lead {
  Cause cause;
  std::string cure{};  ///< A flag that should close the gap, if this is the cause.
};

/// The likeliest first. The programs differ in their compilers or sources, but in no flag.
std::vector<Lead> leads_in_code(const Program& slow, const Program& fast);

}  // namespace assay::explain
