// The approximate single-precision intrinsics, which --use_fast_math also puts in place of sinf() and others.
#pragma once

#include "attributes.h"

namespace __scalepy {

// nvcc folds these two on constants, which takes loop-invariant powers out of kernels. LLVM folds only its
// own intrinsics, and those only where the result is a normal number.
__SCALEPY_DEVICE float __fast_exp2(float __x) {
  if (__builtin_constant_p(__x) && __x > -126 && __x < 128) return __builtin_elementwise_exp2(__x);
  return __SCALEPY_FLOAT_BUILTIN(ex2_approx)(__x);
}
__SCALEPY_DEVICE float __fast_log2(float __x) {
  if (__builtin_constant_p(__x) && __x >= __FLT_MIN__ && __x <= __FLT_MAX__)
    return __builtin_elementwise_log2(__x);
  return __SCALEPY_FLOAT_BUILTIN(lg2_approx)(__x);
}

}  // namespace __scalepy

// Static, like every overload of a name that glibc also declares.
static __SCALEPY_DEVICE float __fdividef(float __x, float __y) {
  return __SCALEPY_FLOAT_BUILTIN(div_approx)(__x, __y);
}
static __SCALEPY_DEVICE float __expf(float __x) {
  return __SCALEPY_FLOAT_BUILTIN(ex2_approx)(__x * 1.44269504f);
}
static __SCALEPY_DEVICE float __exp10f(float __x) {
  return __SCALEPY_FLOAT_BUILTIN(ex2_approx)(__x * 3.32192809f);
}
static __SCALEPY_DEVICE float __log2f(float __x) { return __scalepy::__fast_log2(__x); }
static __SCALEPY_DEVICE float __logf(float __x) { return __log2f(__x) * 0.693147181f; }
static __SCALEPY_DEVICE float __log10f(float __x) { return __log2f(__x) * 0.301029996f; }
static __SCALEPY_DEVICE float __powf(float __x, float __y) {
  return __scalepy::__fast_exp2(__y * __log2f(__x));
}
static __SCALEPY_DEVICE float __sinf(float __x) { return __SCALEPY_FLOAT_BUILTIN(sin_approx)(__x); }
static __SCALEPY_DEVICE float __cosf(float __x) { return __SCALEPY_FLOAT_BUILTIN(cos_approx)(__x); }
static __SCALEPY_DEVICE float __tanf(float __x) { return __fdividef(__sinf(__x), __cosf(__x)); }
static __SCALEPY_DEVICE void __sincosf(float __x, float *__sine, float *__cosine) {
  *__sine = __sinf(__x);
  *__cosine = __cosf(__x);
}
static __SCALEPY_DEVICE float __tanhf(float __x) {
  float __result;
  asm("tanh.approx.f32 %0, %1;" : "=f"(__result) : "f"(__x));
  return __result;
}
