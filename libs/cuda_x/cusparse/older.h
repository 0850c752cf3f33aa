// What CUDA 11's routines share. NVIDIA's library no longer has them, so they serve with its handles too:
// they know a handle or a description only through the public functions.
#pragma once

#include "cuda_x/cusparse/handles.h"
#include "scalepy/api/sparse_older_forms.h"

namespace scalepy::cuda_x::cusparse::older {

inline void ok(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw status;
}

template <class Implementation, class... Arguments>
cusparseStatus_t composed(const char *, Implementation implementation, Arguments... arguments) try {
  implementation(arguments...);
  return CUSPARSE_STATUS_SUCCESS;
} catch (cusparseStatus_t status) {
  return status;
} catch (Problem problem) {
  return status_of(problem);
} catch (const std::bad_alloc &) {
  return CUSPARSE_STATUS_ALLOC_FAILED;
}

inline cudaStream_t stream_of(Handle handle) {
  cudaStream_t stream;
  ok(cusparseGetStream(handle, &stream));
  return stream;
}

inline cusparsePointerMode_t pointer_mode_of(Handle handle) {
  cusparsePointerMode_t mode;
  ok(cusparseGetPointerMode(handle, &mode));
  return mode;
}

inline cusparseIndexBase_t base_of(cusparseMatDescr_t description) {
  require(description != nullptr);
  require(cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_GENERAL, wrong_matrix_type);
  return cusparseGetMatIndexBase(description);
}

}  // namespace scalepy::cuda_x::cusparse::older
