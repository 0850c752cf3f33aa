// Arithmetic, comparisons, math functions and operators for a 16-bit float type and its pair. It is included
// after float16_types.h, with the same macros and these, and it undefines them all:
//   _OPERATORS, _PAIR_OPERATORS   whether operators are wanted
//   _PTX_TYPE, _NATIVE_ATOMICS    the type's name in PTX, and whether atom.add takes it

// `n` is empty for one value and 2 for a pair, as in the functions' names.
#define __SCALEPY_BINARY16(name, T, operation)                                              \
  __SCALEPY_HOST_DEVICE T name(T a, T b) {                                                  \
    return __scalepy::bit_cast<T>(_Ops::operation(__scalepy::bits(a), __scalepy::bits(b))); \
  }
#define __SCALEPY_ARITHMETIC16(name, n, T, operation)      \
  __SCALEPY_BINARY16(name##n, T, operation)                \
  __SCALEPY_BINARY16(name##n##_rn, T, operation##_unfused) \
  __SCALEPY_HOST_DEVICE T name##n##_sat(T a, T b) { return __scalepy::saturate(name##n(a, b)); }
#define __SCALEPY_ELEMENTWISE16(n, T, Bits)                                                                  \
  __SCALEPY_BINARY16(__hmin##n, T, least)                                                                    \
  __SCALEPY_BINARY16(__hmax##n, T, greatest)                                                                 \
  __SCALEPY_BINARY16(__hmin##n##_nan, T, least_or_nan)                                                       \
  __SCALEPY_BINARY16(__hmax##n##_nan, T, greatest_or_nan)                                                    \
  __SCALEPY_BINARY16(__h##n##div, T, divide)                                                                 \
  namespace __scalepy {                                                                                      \
  __SCALEPY_HOST_DEVICE T one_like(const T &) { return bit_cast<T>(Bits(pack(_Ops::one, _Ops::one))); }      \
  /* NaN becomes 0. */                                                                                       \
  __SCALEPY_HOST_DEVICE T saturate(const T &a) { return __hmin##n(__hmax##n(a, T()), one_like(a)); }         \
  }                                                                                                          \
  __SCALEPY_ARITHMETIC16(__hadd, n, T, add)                                                                  \
  __SCALEPY_ARITHMETIC16(__hsub, n, T, subtract)                                                             \
  __SCALEPY_ARITHMETIC16(__hmul, n, T, multiply)                                                             \
  __SCALEPY_HOST_DEVICE T __hfma##n(T a, T b, T c) {                                                         \
    return __scalepy::bit_cast<T>(                                                                           \
        _Ops::multiply_add(__scalepy::bits(a), __scalepy::bits(b), __scalepy::bits(c)));                     \
  }                                                                                                          \
  __SCALEPY_HOST_DEVICE T __hfma##n##_sat(T a, T b, T c) { return __scalepy::saturate(__hfma##n(a, b, c)); } \
  __SCALEPY_HOST_DEVICE T __hfma##n##_relu(T a, T b, T c) {                                                  \
    return __hmax##n##_nan(__hfma##n(a, b, c), T());                                                         \
  }                                                                                                          \
  __SCALEPY_HOST_DEVICE T __hneg##n(T a) {                                                                   \
    return __scalepy::bit_cast<T>(Bits(__scalepy::bits(a) ^ 0x80008000));                                    \
  }                                                                                                          \
  __SCALEPY_HOST_DEVICE T __habs##n(T a) {                                                                   \
    return __scalepy::bit_cast<T>(Bits(__scalepy::bits(a) & 0x7fff7fff));                                    \
  }
__SCALEPY_ELEMENTWISE16(, _Single, __scalepy::single_bits)
__SCALEPY_ELEMENTWISE16(2, _Pair, __scalepy::pair_bits)
#undef __SCALEPY_BINARY16
#undef __SCALEPY_ARITHMETIC16
#undef __SCALEPY_ELEMENTWISE16

// a * b + c on complex numbers.
__SCALEPY_HOST_DEVICE _Pair __hcmadd(_Pair a, _Pair b, _Pair c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __SCALEPY_COMPARISON16(name, ...)                                                                  \
  __SCALEPY_HOST_DEVICE bool __h##name(_Single left, _Single right) {                                      \
    const float a = _Ops::comparable(__scalepy::bits(left)), b = _Ops::comparable(__scalepy::bits(right)); \
    return __VA_ARGS__;                                                                                    \
  }                                                                                                        \
  __SCALEPY_HOST_DEVICE unsigned __h##name##2##_mask(_Pair a, _Pair b) {                                   \
    return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);                  \
  }                                                                                                        \
  __SCALEPY_HOST_DEVICE _Pair __h##name##2(_Pair a, _Pair b) {                                             \
    return __scalepy::bit_cast<_Pair>(__h##name##2##_mask(a, b) & __scalepy::pack(_Ops::one, _Ops::one));  \
  }                                                                                                        \
  __SCALEPY_HOST_DEVICE bool __hb##name##2(_Pair a, _Pair b) {                                             \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                                     \
  }
// Each ordered comparison, and its negation: an unordered one, which holds for NaN.
#define __SCALEPY_COMPARISONS16(name, opposite, ...) \
  __SCALEPY_COMPARISON16(name, __VA_ARGS__) __SCALEPY_COMPARISON16(opposite, !(__VA_ARGS__))
__SCALEPY_COMPARISONS16(eq, neu, a == b)
__SCALEPY_COMPARISONS16(ne, equ, __builtin_islessgreater(a, b))
__SCALEPY_COMPARISONS16(lt, geu, a < b)
__SCALEPY_COMPARISONS16(le, gtu, a <= b)
__SCALEPY_COMPARISONS16(gt, leu, a > b)
__SCALEPY_COMPARISONS16(ge, ltu, a >= b)
#undef __SCALEPY_COMPARISON16
#undef __SCALEPY_COMPARISONS16

__SCALEPY_HOST_DEVICE bool __hisnan(_Single a) { return _Ops::is_nan(__scalepy::bits(a)); }
__SCALEPY_HOST_DEVICE _Pair __hisnan2(_Pair a) { return __hneu2(a, a); }
__SCALEPY_HOST_DEVICE int __hisinf(_Single a) {
  return (__scalepy::bits(a) == _Ops::infinity) - (__scalepy::bits(a) == (_Ops::infinity | _Ops::sign));
}

#define __SCALEPY_OPERATOR16(T, symbol, function)                                            \
  __SCALEPY_HOST_DEVICE T operator symbol(const T &a, const T &b) { return function(a, b); } \
  __SCALEPY_HOST_DEVICE T &operator symbol## = (T & a, const T &b) { return a = function(a, b); }
#define __SCALEPY_STEP16(T, symbol, function)                                                        \
  __SCALEPY_HOST_DEVICE T &operator symbol(T &a) { return a = function(a, __scalepy::one_like(a)); } \
  __SCALEPY_HOST_DEVICE T operator symbol(T &a, int) {                                               \
    const T before = a;                                                                              \
    symbol a;                                                                                        \
    return before;                                                                                   \
  }
#define __SCALEPY_RELATION16(T, symbol, function) \
  __SCALEPY_HOST_DEVICE bool operator symbol(const T &a, const T &b) { return function(a, b); }
// A pair's relation holds if it holds for both values: that is the `b` in the function's name.
#define __SCALEPY_OPERATORS16(T, n, both)                     \
  __SCALEPY_OPERATOR16(T, +, __hadd##n)                       \
  __SCALEPY_OPERATOR16(T, -, __hsub##n)                       \
  __SCALEPY_OPERATOR16(T, *, __hmul##n)                       \
  __SCALEPY_OPERATOR16(T, /, __h##n##div)                     \
  __SCALEPY_STEP16(T, ++, __hadd##n)                          \
  __SCALEPY_STEP16(T, --, __hsub##n)                          \
  __SCALEPY_RELATION16(T, ==, __h##both##eq##n)               \
  __SCALEPY_RELATION16(T, !=, __h##both##neu##n)              \
  __SCALEPY_RELATION16(T, <, __h##both##lt##n)                \
  __SCALEPY_RELATION16(T, <=, __h##both##le##n)               \
  __SCALEPY_RELATION16(T, >, __h##both##gt##n)                \
  __SCALEPY_RELATION16(T, >=, __h##both##ge##n)               \
  __SCALEPY_HOST_DEVICE T operator+(const T &a) { return a; } \
  __SCALEPY_HOST_DEVICE T operator-(const T &a) { return __hneg##n(a); }
#if _OPERATORS
__SCALEPY_OPERATORS16(_Single, , )
#endif
#if _PAIR_OPERATORS
__SCALEPY_OPERATORS16(_Pair, 2, b)
#endif
#undef __SCALEPY_OPERATOR16
#undef __SCALEPY_STEP16
#undef __SCALEPY_RELATION16
#undef __SCALEPY_OPERATORS16

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#define __SCALEPY_FUNCTION16(name, ...)         \
  __SCALEPY_DEVICE _Single h##name(_Single a) { \
    const float x = _NAME(__, 2float)(a);       \
    __VA_ARGS__;                                \
  }                                             \
  __SCALEPY_DEVICE _Pair h2##name(_Pair a) { return {h##name(a.x), h##name(a.y)}; }
#define __SCALEPY_BY_FLOAT16(name, ...) __SCALEPY_FUNCTION16(name, return _NAME(__float2, )(__VA_ARGS__))
// Correctly rounded. The float function settles all but the few results that lie next to a tie.
#define __SCALEPY_ROUNDED16(name)                                                              \
  __SCALEPY_FUNCTION16(                                                                        \
      name, const float estimate = __nv_##name##f(x);                                          \
      const _Pair ends = _NAME(__floats2, 2_rn)(estimate * 0.9999996f, estimate * 1.0000004f); \
      const bool settled = __scalepy::bits(ends.x) == __scalepy::bits(ends.y);                 \
      return __builtin_expect(settled, true) ? ends.x : _NAME(__double2, )(__nv_##name(x)))
__SCALEPY_BY_FLOAT16(rint, __scalepy::round_to_whole(x, __scalepy::rounding::rn))
__SCALEPY_BY_FLOAT16(trunc, __scalepy::round_to_whole(x, __scalepy::rounding::rz))
__SCALEPY_BY_FLOAT16(ceil, __scalepy::round_to_whole(x, __scalepy::rounding::ru))
__SCALEPY_BY_FLOAT16(floor, __scalepy::round_to_whole(x, __scalepy::rounding::rd))
__SCALEPY_BY_FLOAT16(sqrt, __nvvm_sqrt_rn_f(x))
__SCALEPY_BY_FLOAT16(rcp, _Ops::quotient(1, x))
__SCALEPY_BY_FLOAT16(tanh_approx, __tanhf(x))
__SCALEPY_ROUNDED16(rsqrt)
__SCALEPY_ROUNDED16(exp)
__SCALEPY_ROUNDED16(exp2)
__SCALEPY_ROUNDED16(exp10)
__SCALEPY_ROUNDED16(log)
__SCALEPY_ROUNDED16(log2)
__SCALEPY_ROUNDED16(log10)
__SCALEPY_ROUNDED16(sin)
__SCALEPY_ROUNDED16(cos)
__SCALEPY_ROUNDED16(tanh)
#undef __SCALEPY_FUNCTION16
#undef __SCALEPY_BY_FLOAT16
#undef __SCALEPY_ROUNDED16

#define __SCALEPY_SHUFFLE16(name, Lane)                                                       \
  __SCALEPY_DEVICE _Pair name(unsigned mask, _Pair a, Lane lane, int width = 32) {            \
    return __scalepy::bit_cast<_Pair>(name(mask, __scalepy::bits(a), lane, width));           \
  }                                                                                           \
  __SCALEPY_DEVICE _Single name(unsigned mask, _Single a, Lane lane, int width = 32) {        \
    return _SingleRaw{__scalepy::low(name(mask, unsigned{__scalepy::bits(a)}, lane, width))}; \
  }
__SCALEPY_SHUFFLE16(__shfl_sync, int)
__SCALEPY_SHUFFLE16(__shfl_up_sync, unsigned)
__SCALEPY_SHUFFLE16(__shfl_down_sync, unsigned)
__SCALEPY_SHUFFLE16(__shfl_xor_sync, int)
#undef __SCALEPY_SHUFFLE16

__SCALEPY_HINTED_ACCESSES(_Single)
__SCALEPY_HINTED_ACCESSES(_Pair)

#if _NATIVE_ATOMICS
#define __SCALEPY_ATOMIC16(T, n, Bits, constraint)                      \
  __SCALEPY_REPLACEABLE __SCALEPY_DEVICE T atomicAdd(T *address, T a) { \
    Bits old;                                                           \
    asm volatile("atom.add.noftz" _PTX_TYPE n " %0, [%1], %2;"          \
                 : "=" constraint(old)                                  \
                 : "l"(address), constraint(__scalepy::bits(a))         \
                 : "memory");                                           \
    return __scalepy::bit_cast<T>(old);                                 \
  }
#else
#define __SCALEPY_ATOMIC16(T, n, Bits, constraint)                                                           \
  __SCALEPY_REPLACEABLE __SCALEPY_DEVICE T atomicAdd(T *address, T a) {                                      \
    Bits expected, old = *reinterpret_cast<Bits *>(address);                                                 \
    do {                                                                                                     \
      expected = old;                                                                                        \
      old = atomicCAS(reinterpret_cast<Bits *>(address), expected, _Ops::add(expected, __scalepy::bits(a))); \
    } while (old != expected);                                                                               \
    return __scalepy::bit_cast<T>(old);                                                                      \
  }
#endif
__SCALEPY_ATOMIC16(_Single, "", __scalepy::single_bits, "h")
__SCALEPY_ATOMIC16(_Pair, "x2", __scalepy::pair_bits, "r")
#undef __SCALEPY_ATOMIC16

#endif

#undef _Single
#undef _Pair
#undef _SingleRaw
#undef _PairRaw
#undef _Other
#undef _Ops
#undef _NAME
#undef _PTX_TYPE
#undef _NATIVE_ATOMICS
#undef _CONVERSIONS
#undef _OPERATORS
#undef _PAIR_OPERATORS
