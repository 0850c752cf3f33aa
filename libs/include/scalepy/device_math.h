// The device's overloads of <math.h> and <cmath>, and the functions that CUDA adds to them.
//
// What is one instruction on both vendors is an LLVM intrinsic. The rest call __nv_NAME: NVIDIA's libdevice,
// or libs/device/math on AMD. isnan() and its kin are missing here because the standard library's are
// constexpr, which makes them device functions already.
#pragma once

#include "attributes.h"
#include "fast_math.h"
#include "float_intrinsics.h"

#define __SCALEPY_MATH static __SCALEPY_DEVICE

// Parameter lists: P(T) declares the parameters, and P##_NAMES passes them on.
#define __SCALEPY_X(T) T __x
#define __SCALEPY_X_NAMES __x
#define __SCALEPY_XY(T) T __x, T __y
#define __SCALEPY_XY_NAMES __x, __y
#define __SCALEPY_XYZ(T) T __x, T __y, T __z
#define __SCALEPY_XYZ_NAMES __x, __y, __z
#define __SCALEPY_XYZW(T) T __x, T __y, T __z, T __w
#define __SCALEPY_XYZW_NAMES __x, __y, __z, __w
#define __SCALEPY_XN(T) T __x, int __n
#define __SCALEPY_XN_NAMES __x, __n
#define __SCALEPY_NX(T) int __n, T __x
#define __SCALEPY_NX_NAMES __n, __x
#define __SCALEPY_EXPONENT(T) T __x, int *__exponent
#define __SCALEPY_EXPONENT_NAMES __x, __exponent
#define __SCALEPY_WHOLE(T) T __x, T *__whole
#define __SCALEPY_WHOLE_NAMES __x, __whole
#define __SCALEPY_QUOTIENT(T) T __x, T __y, int *__quotient
#define __SCALEPY_QUOTIENT_NAMES __x, __y, __quotient
#define __SCALEPY_SINE_COSINE(T) T __x, T *__sine, T *__cosine
#define __SCALEPY_SINE_COSINE_NAMES __x, __sine, __cosine
#define __SCALEPY_VECTOR(T) int __size, const T *__elements
#define __SCALEPY_VECTOR_NAMES __size, __elements

// Defines name(double), namef(float) and name(float) from two implementations.
#define __SCALEPY_OVERLOADS(name, P, Double, of_double, Float, of_float) \
  __SCALEPY_MATH Double name(P(double)) { return of_double(P##_NAMES); } \
  __SCALEPY_MATH Float name##f(P(float)) { return of_float(P##_NAMES); } \
  __SCALEPY_MATH Float name(P(float)) { return of_float(P##_NAMES); }
#define __SCALEPY_DECLARE(name, P, Double, Float)      \
  extern "C" __device__ Double __nv_##name(P(double)); \
  extern "C" __device__ Float __nv_##name##f(P(float));
#define __SCALEPY_RETURNING(name, P, Double, Float) \
  __SCALEPY_DECLARE(name, P, Double, Float)         \
  __SCALEPY_OVERLOADS(name, P, Double, __nv_##name, Float, __nv_##name##f)
#define __SCALEPY_LIBRARY(name, P) __SCALEPY_RETURNING(name, P, double, float)
#define __SCALEPY_INTRINSIC(name, P, builtin) __SCALEPY_OVERLOADS(name, P, double, builtin, float, builtin)

#if __SCALEPY_FAST_MATH__
#define __SCALEPY_FAST_OR_ACCURATE(name) __##name
#else
#define __SCALEPY_FAST_OR_ACCURATE(name) __nv_##name
#endif
#define __SCALEPY_APPROXIMABLE(name, P, Double, Float) \
  __SCALEPY_DECLARE(name, P, Double, Float)            \
  __SCALEPY_OVERLOADS(name, P, Double, __nv_##name, Float, __SCALEPY_FAST_OR_ACCURATE(name##f))

// clang-format off
#define __SCALEPY_UNARY_LIBRARY_FUNCTIONS(X)                                                             \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cosh) X(cospi) X(cyl_bessel_i0)           \
  X(cyl_bessel_i1) X(erf) X(erfc) X(erfcinv) X(erfcx) X(erfinv) X(exp2) X(expm1) X(j0) X(j1) X(lgamma)   \
  X(log1p) X(logb) X(normcdf) X(normcdfinv) X(rcbrt) X(round) X(rsqrt) X(sinh) X(sinpi) X(tgamma) X(y0)  \
  X(y1)
#define __SCALEPY_BINARY_LIBRARY_FUNCTIONS(X) X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(remainder) X(rhypot)
#define __SCALEPY_UNARY_APPROXIMABLE_FUNCTIONS(X) X(cos) X(exp) X(exp10) X(log) X(log10) X(log2) X(sin) X(tan) X(tanh)
// clang-format on
#define __SCALEPY_UNARY(name) __SCALEPY_LIBRARY(name, __SCALEPY_X)
#define __SCALEPY_BINARY(name) __SCALEPY_LIBRARY(name, __SCALEPY_XY)
#define __SCALEPY_UNARY_APPROXIMABLE(name) __SCALEPY_APPROXIMABLE(name, __SCALEPY_X, double, float)
__SCALEPY_UNARY_LIBRARY_FUNCTIONS(__SCALEPY_UNARY)
__SCALEPY_BINARY_LIBRARY_FUNCTIONS(__SCALEPY_BINARY)
__SCALEPY_UNARY_APPROXIMABLE_FUNCTIONS(__SCALEPY_UNARY_APPROXIMABLE)
__SCALEPY_APPROXIMABLE(pow, __SCALEPY_XY, double, float)
__SCALEPY_APPROXIMABLE(sincos, __SCALEPY_SINE_COSINE, void, void)
__SCALEPY_RETURNING(sincospi, __SCALEPY_SINE_COSINE, void, void)
__SCALEPY_RETURNING(ilogb, __SCALEPY_X, int, int)
__SCALEPY_RETURNING(llround, __SCALEPY_X, long long, long long)
__SCALEPY_LIBRARY(norm3d, __SCALEPY_XYZ)
__SCALEPY_LIBRARY(rnorm3d, __SCALEPY_XYZ)
__SCALEPY_LIBRARY(norm4d, __SCALEPY_XYZW)
__SCALEPY_LIBRARY(rnorm4d, __SCALEPY_XYZW)
__SCALEPY_LIBRARY(norm, __SCALEPY_VECTOR)
__SCALEPY_LIBRARY(rnorm, __SCALEPY_VECTOR)
__SCALEPY_LIBRARY(ldexp, __SCALEPY_XN)
__SCALEPY_LIBRARY(scalbn, __SCALEPY_XN)
__SCALEPY_LIBRARY(jn, __SCALEPY_NX)
__SCALEPY_LIBRARY(yn, __SCALEPY_NX)
__SCALEPY_LIBRARY(frexp, __SCALEPY_EXPONENT)
__SCALEPY_LIBRARY(modf, __SCALEPY_WHOLE)
__SCALEPY_LIBRARY(remquo, __SCALEPY_QUOTIENT)

__SCALEPY_INTRINSIC(fabs, __SCALEPY_X, __builtin_elementwise_abs)
__SCALEPY_INTRINSIC(ceil, __SCALEPY_X, __builtin_elementwise_ceil)
__SCALEPY_INTRINSIC(floor, __SCALEPY_X, __builtin_elementwise_floor)
__SCALEPY_INTRINSIC(trunc, __SCALEPY_X, __builtin_elementwise_trunc)
__SCALEPY_INTRINSIC(rint, __SCALEPY_X, __builtin_elementwise_rint)
__SCALEPY_INTRINSIC(nearbyint, __SCALEPY_X, __builtin_elementwise_rint)
__SCALEPY_INTRINSIC(copysign, __SCALEPY_XY, __builtin_elementwise_copysign)
__SCALEPY_INTRINSIC(fmin, __SCALEPY_XY, __builtin_elementwise_minimumnum)
__SCALEPY_INTRINSIC(fmax, __SCALEPY_XY, __builtin_elementwise_maximumnum)
__SCALEPY_INTRINSIC(fma, __SCALEPY_XYZ, __builtin_elementwise_fma)
#if defined(__SCALEPY_PREC_SQRT__) && !__SCALEPY_PREC_SQRT__
__SCALEPY_OVERLOADS(sqrt, __SCALEPY_X, double, __builtin_elementwise_sqrt, float,
                    __SCALEPY_FLOAT_BUILTIN(sqrt_approx))
#else
__SCALEPY_INTRINSIC(sqrt, __SCALEPY_X, __builtin_elementwise_sqrt)
#endif

__SCALEPY_OVERLOADS(llrint, __SCALEPY_X, long long, __double2ll_rn, long long, __float2ll_rn)
__SCALEPY_OVERLOADS(lrint, __SCALEPY_X, long, __double2ll_rn, long, __float2ll_rn)
__SCALEPY_OVERLOADS(lround, __SCALEPY_X, long, __nv_llround, long, __nv_llroundf)

namespace __scalepy {
template <class _Float> __SCALEPY_DEVICE _Float __scale_by_long(_Float __x, long __n) {
  return scalbn(__x, (int)(__n > __INT_MAX__ ? __INT_MAX__ : __n < -__INT_MAX__ ? -__INT_MAX__ : __n));
}
}  // namespace __scalepy
#define __SCALEPY_XL(T) T __x, long __n
#define __SCALEPY_XL_NAMES __x, __n
__SCALEPY_INTRINSIC(scalbln, __SCALEPY_XL, __scalepy::__scale_by_long)

extern "C" __device__ double __nv_nan(const char *);
extern "C" __device__ float __nv_nanf(const char *);
__SCALEPY_MATH double nan(const char *__tag) { return __nv_nan(__tag); }
__SCALEPY_MATH float nanf(const char *__tag) { return __nv_nanf(__tag); }

__SCALEPY_MATH double fdivide(double __x, double __y) { return __x / __y; }
__SCALEPY_MATH float fdividef(float __x, float __y) {
#if __SCALEPY_FAST_MATH__
  return __fdividef(__x, __y);
#else
  return __x / __y;
#endif
}

// The magnitude of the most negative value wraps, as PTX's abs does.
__SCALEPY_MATH int abs(int __x) { return __builtin_elementwise_abs(__x); }
__SCALEPY_MATH long abs(long __x) { return __builtin_elementwise_abs(__x); }
__SCALEPY_MATH long long abs(long long __x) { return __builtin_elementwise_abs(__x); }
__SCALEPY_MATH long labs(long __x) { return abs(__x); }
__SCALEPY_MATH long long llabs(long long __x) { return abs(__x); }

// glibc's internal names for classification, which CUDA also gives to device code.
#define __SCALEPY_CLASSIFY(name, builtin)                               \
  __SCALEPY_MATH int __##name(double __x) { return builtin(__x) != 0; } \
  __SCALEPY_MATH int __##name##f(float __x) { return builtin(__x) != 0; }
__SCALEPY_CLASSIFY(isnan, __builtin_isnan)
__SCALEPY_CLASSIFY(isinf, __builtin_isinf)
__SCALEPY_CLASSIFY(finite, __builtin_isfinite)
__SCALEPY_CLASSIFY(signbit, __builtin_signbit)

// Integer arguments count as double. The standard library's own templates for one argument would call the
// host's libm; those for several arguments come back to the overloads above.
namespace __scalepy {
template <bool _IsInteger> struct __promoted {};
template <> struct __promoted<true> {
  typedef double __type;
};
template <class _Integer> using __double_for = typename __promoted<__is_integral(_Integer)>::__type;
}  // namespace __scalepy
#define __SCALEPY_OF_INTEGER_WITH(name, P)                                                                \
  template <class _Integer>                                                                               \
  __SCALEPY_MATH auto name(P(_Integer)) -> decltype(name((__scalepy::__double_for<_Integer>)P##_NAMES)) { \
    return name((double)P##_NAMES);                                                                       \
  }
#define __SCALEPY_OF_INTEGER(name) __SCALEPY_OF_INTEGER_WITH(name, __SCALEPY_X)
__SCALEPY_OF_INTEGER_WITH(frexp, __SCALEPY_EXPONENT)
__SCALEPY_OF_INTEGER_WITH(ldexp, __SCALEPY_XN)
__SCALEPY_OF_INTEGER_WITH(scalbn, __SCALEPY_XN)
__SCALEPY_OF_INTEGER_WITH(scalbln, __SCALEPY_XL)

// The standard's functions also live in namespace std.
// clang-format off
#define __SCALEPY_STANDARD_UNARY(X)                                                                      \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(ceil) X(cos) X(cosh) X(erf) X(erfc)       \
  X(exp) X(exp2) X(expm1) X(fabs) X(floor) X(ilogb) X(lgamma) X(llrint) X(llround) X(log) X(log10)       \
  X(log1p) X(log2) X(logb) X(lrint) X(lround) X(nearbyint) X(rint) X(round) X(sin) X(sinh) X(sqrt)       \
  X(tan) X(tanh) X(tgamma) X(trunc)
#define __SCALEPY_STANDARD_OTHERS(X)                                                                     \
  X(atan2) X(copysign) X(fdim) X(fma) X(fmax) X(fmin) X(fmod) X(frexp) X(hypot) X(ldexp) X(modf) X(nan)  \
  X(nextafter) X(pow) X(remainder) X(remquo) X(scalbln) X(scalbn)
// clang-format on
#define __SCALEPY_USING(name) \
  using ::name;               \
  using ::name##f;
__SCALEPY_STANDARD_UNARY(__SCALEPY_OF_INTEGER)
namespace std {
__SCALEPY_STANDARD_UNARY(__SCALEPY_USING)
__SCALEPY_STANDARD_OTHERS(__SCALEPY_USING)
}  // namespace std

#undef __SCALEPY_MATH
#undef __SCALEPY_X
#undef __SCALEPY_X_NAMES
#undef __SCALEPY_XY
#undef __SCALEPY_XY_NAMES
#undef __SCALEPY_XYZ
#undef __SCALEPY_XYZ_NAMES
#undef __SCALEPY_XYZW
#undef __SCALEPY_XYZW_NAMES
#undef __SCALEPY_XN
#undef __SCALEPY_XN_NAMES
#undef __SCALEPY_NX
#undef __SCALEPY_NX_NAMES
#undef __SCALEPY_EXPONENT
#undef __SCALEPY_EXPONENT_NAMES
#undef __SCALEPY_WHOLE
#undef __SCALEPY_WHOLE_NAMES
#undef __SCALEPY_QUOTIENT
#undef __SCALEPY_QUOTIENT_NAMES
#undef __SCALEPY_SINE_COSINE
#undef __SCALEPY_SINE_COSINE_NAMES
#undef __SCALEPY_VECTOR
#undef __SCALEPY_VECTOR_NAMES
#undef __SCALEPY_OVERLOADS
#undef __SCALEPY_DECLARE
#undef __SCALEPY_RETURNING
#undef __SCALEPY_LIBRARY
#undef __SCALEPY_INTRINSIC
#undef __SCALEPY_FAST_OR_ACCURATE
#undef __SCALEPY_APPROXIMABLE
#undef __SCALEPY_UNARY_LIBRARY_FUNCTIONS
#undef __SCALEPY_BINARY_LIBRARY_FUNCTIONS
#undef __SCALEPY_UNARY_APPROXIMABLE_FUNCTIONS
#undef __SCALEPY_UNARY
#undef __SCALEPY_BINARY
#undef __SCALEPY_UNARY_APPROXIMABLE
#undef __SCALEPY_XL
#undef __SCALEPY_XL_NAMES
#undef __SCALEPY_CLASSIFY
#undef __SCALEPY_OF_INTEGER_WITH
#undef __SCALEPY_OF_INTEGER
#undef __SCALEPY_STANDARD_UNARY
#undef __SCALEPY_STANDARD_OTHERS
#undef __SCALEPY_USING
