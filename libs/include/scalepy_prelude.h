// What every CUDA source begins with. The driver includes this, and programs do not.
#pragma once
#pragma GCC system_header

// For our headers. A program's own copy of one is no system header, and so does not see __CUDA__.
#define __SCALEPY_CUDA_SOURCE

#include "cuda_runtime.h"
#include "scalepy/gcc_builtins.h"
// As under nvcc, and programs rely on it.
#if defined(__CUDACC_EXTENDED_LAMBDA__) && !defined(__CUDACC_RTC__)
#include <functional>
#endif

// The front end answers each call. An extended lambda is an ordinary one to clang, so its return type is
// known.
template <bool _IsOnHostToo, class _Closure> constexpr bool __scalepy_is_extended_lambda() { return false; }
#define __nv_is_extended_device_lambda_closure_type(...) ::__scalepy_is_extended_lambda<false, __VA_ARGS__>()
#define __nv_is_extended_host_device_lambda_closure_type(...) \
  ::__scalepy_is_extended_lambda<true, __VA_ARGS__>()
#define __nv_is_extended_device_lambda_with_preserved_return_type __nv_is_extended_device_lambda_closure_type
