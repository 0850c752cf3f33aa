// The functions of OCML, ROCm's math library, as overloads for float and double.
#pragma once

namespace scalepy::ocml {

// OCML's results come back through pointers to private memory.
template <class T> using Private = __attribute__((address_space(5))) T;

#define OCML_OVERLOAD(name, suffix, Real, Result, parameters, arguments)         \
  namespace symbols_##suffix {                                                   \
    using T = Real;                                                              \
    extern "C" Result __ocml_##name##_##suffix parameters;                       \
    inline Result name parameters { return __ocml_##name##_##suffix arguments; } \
  }                                                                              \
  using symbols_##suffix::name;
#define OCML(name, Result, parameters, arguments)                \
  OCML_OVERLOAD(name, f32, float, Result, parameters, arguments) \
  OCML_OVERLOAD(name, f64, double, Result, parameters, arguments)
#define OCML_UNARY(name) OCML(name, T, (T x), (x))
#define OCML_BINARY(name) OCML(name, T, (T x, T y), (x, y))

// clang-format off
#define OCML_UNARY_FUNCTIONS(X)                                                                          \
  X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) X(erfcinv)    \
  X(erfcx) X(exp) X(exp10) X(exp2) X(j0) X(lgamma) X(log) X(log10) X(log2) X(logb) X(rcbrt) X(round)     \
  X(rsqrt) X(sin) X(sinh) X(tan) X(tanh) X(y0) X(y1)
// Those that libdevice.cpp renames or corrects.
#define OCML_WRAPPED_FUNCTIONS(X) \
  X(cospi) X(erfinv) X(expm1) X(i0) X(i1) X(j1) X(log1p) X(ncdf) X(ncdfinv) X(sinpi) X(tgamma)
#define OCML_BINARY_FUNCTIONS(X) X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder) X(rhypot)
// clang-format on
OCML_UNARY_FUNCTIONS(OCML_UNARY)
OCML_WRAPPED_FUNCTIONS(OCML_UNARY)
OCML_BINARY_FUNCTIONS(OCML_BINARY)
OCML(ilogb, int, (T x), (x))
OCML(ldexp, T, (T x, int exponent), (x, exponent))
OCML(len3, T, (T x, T y, T z), (x, y, z))
OCML(rlen3, T, (T x, T y, T z), (x, y, z))
OCML(len4, T, (T x, T y, T z, T w), (x, y, z, w))
OCML(rlen4, T, (T x, T y, T z, T w), (x, y, z, w))
OCML(frexp, T, (T x, Private<int> *exponent), (x, exponent))
OCML(modf, T, (T x, Private<T> *whole), (x, whole))
OCML(remquo, T, (T x, T y, Private<int> *quotient), (x, y, quotient))
OCML(sincos, T, (T x, Private<T> *cosine), (x, cosine))
OCML(sincospi, T, (T x, Private<T> *cosine), (x, cosine))

template <class T> Private<T> *out(T &local) { return (Private<T> *)&local; }

}  // namespace scalepy::ocml
