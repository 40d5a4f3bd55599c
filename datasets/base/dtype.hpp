#pragma once

#include "datasets/base/portable.hpp"

namespace assay {

enum class Dtype : u8 { f32, f64 };

constexpr size_t size_of(Dtype dtype) { return dtype == Dtype::f32 ? 4 : 8; }
constexpr const char* name_of(Dtype dtype) { return dtype == Dtype::f32 ? "f32" : "f64"; }

/// Calls `body` with a zero of the type that `dtype` names.
template <class Body>
decltype(auto) with_type(Dtype dtype, Body&& body) {
  if (dtype == Dtype::f32) return body(0.0F);
  return body(0.0);
}

}  // namespace assay
