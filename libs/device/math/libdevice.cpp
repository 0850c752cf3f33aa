// libdevice's functions for AMD, as far as the CUDA headers call them.
#include "math/ocml.h"

namespace scalepy {
namespace {
using namespace ocml;

template <class T> long long round_to_integer(T x) {
  if (!(__builtin_elementwise_abs(x) < T(0x1p63))) return x > 0 ? __LONG_LONG_MAX__ : -__LONG_LONG_MAX__ - 1;
  return static_cast<long long>(round(x));
}

template <class T> T norm(int size, const T *elements) {
  double sum = 0;
  for (int i = 0; i < size; i++) sum = hypot(sum, double(elements[i]));
  return sum;
}
template <class T> T recur(int n, T x, T previous, T current) {
  if (n == 0) return previous;
  for (int k = 1; k < n; k++) {
    T next = 2 * k / x * current - previous;
    previous = current, current = next;
  }
  return current;
}

}  // namespace

#define DEFINE_FOR(Real, symbol, Result, parameters, ...) \
  namespace for_##Real {                                  \
    using T = Real;                                       \
    extern "C" Result symbol parameters { __VA_ARGS__; }  \
  }
#define DEFINE(name, ...) \
  DEFINE_FOR(double, __nv_##name, __VA_ARGS__) DEFINE_FOR(float, __nv_##name##f, __VA_ARGS__)
#define UNARY(name) DEFINE(name, T, (T x), return name(x))
#define BINARY(name) DEFINE(name, T, (T x, T y), return name(x, y))

OCML_UNARY_FUNCTIONS(UNARY)
OCML_BINARY_FUNCTIONS(BINARY)
DEFINE(cyl_bessel_i0, T, (T x), return i0(x))
DEFINE(cyl_bessel_i1, T, (T x), return i1(x))
DEFINE(normcdf, T, (T x), return ncdf(x))
DEFINE(normcdfinv, T, (T x), return ncdfinv(x))
DEFINE(ilogb, int, (T x), return ilogb(x))
DEFINE(llround, long long, (T x), return round_to_integer(x))
DEFINE(ldexp, T, (T x, int n), return ldexp(x, n))
DEFINE(scalbn, T, (T x, int n), return ldexp(x, n))
DEFINE(norm3d, T, (T x, T y, T z), return len3(x, y, z))
DEFINE(rnorm3d, T, (T x, T y, T z), return rlen3(x, y, z))
DEFINE(norm4d, T, (T x, T y, T z, T w), return len4(x, y, z, w))
DEFINE(rnorm4d, T, (T x, T y, T z, T w), return rlen4(x, y, z, w))
DEFINE(norm, T, (int size, const T *elements), return norm(size, elements))
DEFINE(rnorm, T, (int size, const T *elements), return 1 / norm(size, elements))
DEFINE(jn, T, (int n, T x), return recur(n, x, j0(x), j1(x)))
DEFINE(yn, T, (int n, T x), return recur(n, x, y0(x), y1(x)))
DEFINE(frexp, T, (T x, int *exponent), int e; x = frexp(x, out(e)); *exponent = e; return x)
DEFINE(modf, T, (T x, T *whole), T w; x = modf(x, out(w)); *whole = w; return x)
DEFINE(remquo, T, (T x, T y, int *quotient), int q; x = remquo(x, y, out(q)); *quotient = q; return x)
DEFINE(sincos, void, (T x, T *sine, T *cosine), T c; *sine = sincos(x, out(c)); *cosine = c)
DEFINE(sincospi, void, (T x, T *sine, T *cosine), T c; *sine = sincospi(x, out(c)); *cosine = c)
DEFINE(nan, T, (const char *), return __builtin_nan(""))
extern "C" float __nv_frsqrt_rn(float x) { return 1 / __builtin_elementwise_sqrt(double(x)); }

}  // namespace scalepy
