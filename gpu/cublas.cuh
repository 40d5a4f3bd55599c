#pragma once

#include <cublas_v2.h>

#include <memory>

#include "datasets/base/error.hpp"

namespace assay::gpu {

inline void check(cublasStatus_t status) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(Exit::failed, std::string("cuBLAS: ") + cublasGetStatusString(status));
}

using Cublas = std::unique_ptr<cublasContext, cublasStatus_t (*)(cublasHandle_t)>;

inline Cublas make_cublas() {
  cublasHandle_t handle = nullptr;
  check(cublasCreate(&handle));
  return {handle, cublasDestroy};
}

}  // namespace assay::gpu
