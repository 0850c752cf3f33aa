// Host versions of the functions that CUDA adds to <math.h>. Newer C libraries have some, and theirs win.
#pragma once

#include <math.h>

#include "attributes.h"

namespace __scalepy {

// Everything here works in long double, whose eleven extra bits absorb the rounding errors.
constexpr long double __pi = 3.14159265358979323846264338327950288L;
constexpr long double __root_two = 1.41421356237309504880168872420969808L;
constexpr long double __root_pi = 1.77245385090551602729816748334114518L;

inline long double __host_rsqrt(long double __x) { return 1 / sqrtl(__x); }
inline long double __host_rcbrt(long double __x) { return 1 / cbrtl(__x); }

inline long double __host_sinpi(long double __x) {
  const long double __turn = remainderl(__x, 2);
  const long double __folded = fabsl(__turn) > 0.5L ? copysignl(1, __turn) - __turn : __turn;
  return __folded == 0 ? copysignl(0, __x) : sinl(__pi * __folded);
}
inline long double __host_cospi(long double __x) { return sinl(__pi * (0.5L - fabsl(remainderl(__x, 2)))); }

inline long double __host_erfcx(long double __x) {
  if (__x < 25) {
    const long double __square = __x * __x;
    if (__square > 1e4L) return HUGE_VALL;
    return expl(__square) * (1 + fmal(__x, __x, -__square)) * erfcl(__x);
  }
  long double __fraction = __x;  // Laplace's continued fraction
  for (int __k = 12; __k > 0; __k--) __fraction = __x + 0.5L * __k / __fraction;
  return 1 / (__root_pi * __fraction);
}

// The x >= 0 with erf(x) = head and erfc(x) = tail, by Newton's method on the smaller, which is the exact
// one.
inline long double __host_inverse_erf(long double __head, long double __tail) {
  if (!(__tail > 0)) return __tail == 0 ? HUGE_VALL : NAN;
  long double __x = __head < __tail ? __head : sqrtl(-logl(__tail));
  for (int __step = 0; __step < 8; __step++) {
    const long double __slope = 2 / __root_pi * expl(-__x * __x);
    __x += (__head < __tail ? __head - erfl(__x) : logl(erfcl(__x) / __tail) * erfcl(__x)) / __slope;
  }
  return __x;
}
inline long double __host_erfinv(long double __y) {
  return copysignl(__host_inverse_erf(fabsl(__y), 1 - fabsl(__y)), __y);
}
inline long double __host_erfcinv(long double __y) {
  return __y > 1 ? -__host_inverse_erf(__y - 1, 2 - __y) : __host_inverse_erf(1 - __y, __y);
}
inline long double __host_normcdf(long double __x) { return erfcl(-__x / __root_two) / 2; }
inline long double __host_normcdfinv(long double __p) { return 0 - __root_two * __host_erfcinv(2 * __p); }

}  // namespace __scalepy

#define __SCALEPY_HOST_FUNCTION(name)                                                                    \
  __SCALEPY_REPLACEABLE inline double name(double __x) { return (double)__scalepy::__host_##name(__x); } \
  __SCALEPY_REPLACEABLE inline float name##f(float __x) { return (float)__scalepy::__host_##name(__x); } \
  __SCALEPY_REPLACEABLE inline float name(float __x) { return name##f(__x); }
__SCALEPY_HOST_FUNCTION(rsqrt)
__SCALEPY_HOST_FUNCTION(rcbrt)
__SCALEPY_HOST_FUNCTION(sinpi)
__SCALEPY_HOST_FUNCTION(cospi)
__SCALEPY_HOST_FUNCTION(erfcx)
__SCALEPY_HOST_FUNCTION(erfinv)
__SCALEPY_HOST_FUNCTION(erfcinv)
__SCALEPY_HOST_FUNCTION(normcdf)
__SCALEPY_HOST_FUNCTION(normcdfinv)
#undef __SCALEPY_HOST_FUNCTION

#define __SCALEPY_HOST_SINCOSPI(name, T)                                  \
  __SCALEPY_REPLACEABLE inline void name(T __x, T *__sine, T *__cosine) { \
    *__sine = sinpi(__x);                                                 \
    *__cosine = cospi(__x);                                               \
  }
__SCALEPY_HOST_SINCOSPI(sincospi, double)
__SCALEPY_HOST_SINCOSPI(sincospi, float)
__SCALEPY_HOST_SINCOSPI(sincospif, float)
#undef __SCALEPY_HOST_SINCOSPI

// The float overloads of glibc's extensions.
__SCALEPY_REPLACEABLE inline float exp10(float __x) { return exp10f(__x); }
__SCALEPY_REPLACEABLE inline void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}
