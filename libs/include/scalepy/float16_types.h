// A 16-bit float type, its pair, and their conversions. cuda_fp16.h and cuda_bf16.h each include this, having
// defined:
//   _Single, _Pair, _SingleRaw, _PairRaw   the types
//   _Other                                 the other 16-bit format's type
//   _Ops                                   its struct in float16_primitives.h
//   _NAME(before, after)                   a function's name around "half" or "bfloat16"
//   _CONVERSIONS                           whether implicit conversions are wanted

// X(type, its name in functions)
#define __SCALEPY_FLOAT16_INTEGERS(X) \
  X(short, short)                     \
  X(unsigned short, ushort) X(int, int) X(unsigned, uint) X(long long, ll) X(unsigned long long, ull)

struct _Other;

struct __align__(2) _Single {
 protected:
  unsigned short __x;

 public:
  _Single() = default;
  __host__ __device__ constexpr _Single(const _SingleRaw &raw) : __x(raw.x) {}
  __SCALEPY_HOST_DEVICE _Single &operator=(const _SingleRaw &raw) { return __x = raw.x, *this; }
  __SCALEPY_HOST_DEVICE volatile _Single &operator=(const _SingleRaw &raw) volatile {
    __x = raw.x;
    return *this;
  }
  __SCALEPY_HOST_DEVICE volatile _Single &operator=(const volatile _SingleRaw &raw) volatile {
    __x = raw.x;
    return *this;
  }
  __SCALEPY_HOST_DEVICE operator _SingleRaw() const { return _SingleRaw{__x}; }
  __SCALEPY_HOST_DEVICE operator _SingleRaw() const volatile { return _SingleRaw{__x}; }

#if _CONVERSIONS
  __host__ __device__ explicit inline _Single(_Other other);  // cuda_bf16.h defines it
#define __SCALEPY_FROM(T, ...)                                       \
  __SCALEPY_HOST_DEVICE _Single(T value) : __x(_Ops::__VA_ARGS__) {} \
  __SCALEPY_HOST_DEVICE _Single &operator=(T value) { return *this = _Single(value); }
#define __SCALEPY_TO(T)                                                                  \
  __SCALEPY_HOST_DEVICE operator T() const {                                             \
    return __scalepy::round_to_integer<T>(_Ops::to_float(__x), __scalepy::rounding::rz); \
  }
#define __SCALEPY_FROM_AND_TO(T, ...) \
  __SCALEPY_FROM(T, from_integer(value, __scalepy::rounding::rn)) __SCALEPY_TO(T)
  __SCALEPY_FROM(float, from_float(value))
  __SCALEPY_FROM(double, from_double(value))
  __SCALEPY_FLOAT16_INTEGERS(__SCALEPY_FROM_AND_TO)
  __SCALEPY_FROM_AND_TO(long, )
  __SCALEPY_FROM_AND_TO(unsigned long, )
  __SCALEPY_TO(char)
  __SCALEPY_TO(signed char)
  __SCALEPY_TO(unsigned char)
#undef __SCALEPY_FROM
#undef __SCALEPY_TO
#undef __SCALEPY_FROM_AND_TO
  __SCALEPY_HOST_DEVICE operator float() const { return _Ops::to_float(__x); }
  __host__ __device__ constexpr operator bool() const { return (__x & 0x7fff) != 0; }
#endif
};

// NVIDIA's pair has a copy constructor of its own, so host code passes it by address, and objects that were
// built with either header must agree. Device code keeps it in a register.
#ifdef __CUDA_ARCH__
#define __SCALEPY_PAIR_ABI __attribute__((trivial_abi))
#else
#define __SCALEPY_PAIR_ABI
#endif

struct __SCALEPY_PAIR_ABI __align__(4) _Pair {
  _Single x, y;

  _Pair() = default;
  __SCALEPY_HOST_DEVICE _Pair(const _Pair &other) { *this = other; }
  // This one stays trivial, so that a struct of several pairs is moved in one wide access.
  _Pair &operator=(const _Pair &) = default;
  __host__ __device__ constexpr _Pair(const _Single &first, const _Single &second) : x(first), y(second) {}
  __SCALEPY_HOST_DEVICE _Pair(const _PairRaw &raw) : x(_SingleRaw{raw.x}), y(_SingleRaw{raw.y}) {}
  // A template, so that `pair = {}` chooses the other.
  template <class = void> __SCALEPY_HOST_DEVICE _Pair &operator=(const _PairRaw &raw) {
    return *this = _Pair(raw);
  }
  __SCALEPY_HOST_DEVICE operator _PairRaw() const { return __scalepy::bit_cast<_PairRaw>(*this); }
};
#undef __SCALEPY_PAIR_ABI

namespace __scalepy {
__SCALEPY_HOST_DEVICE single_bits bits(const _Single &value) { return bit_cast<single_bits>(value); }
__SCALEPY_HOST_DEVICE pair_bits bits(const _Pair &value) { return bit_cast<pair_bits>(value); }
}  // namespace __scalepy

__SCALEPY_HOST_DEVICE _Single _NAME(__ushort_as_, )(unsigned short a) { return _SingleRaw{a}; }
__SCALEPY_HOST_DEVICE _Single _NAME(__short_as_, )(short a) { return __scalepy::bit_cast<_Single>(a); }
__SCALEPY_HOST_DEVICE unsigned short _NAME(__, _as_ushort)(_Single a) { return __scalepy::bits(a); }
__SCALEPY_HOST_DEVICE short _NAME(__, _as_short)(_Single a) { return __scalepy::bit_cast<short>(a); }

__SCALEPY_HOST_DEVICE float _NAME(__, 2float)(_Single a) { return _Ops::to_float(__scalepy::bits(a)); }
__SCALEPY_HOST_DEVICE _Single _NAME(__float2, )(float a) { return _SingleRaw{_Ops::from_float(a)}; }
__SCALEPY_HOST_DEVICE _Single _NAME(__double2, )(double a) { return _SingleRaw{_Ops::from_double(a)}; }

#define __SCALEPY_FROM_FLOAT(mode, ...)                                \
  __SCALEPY_HOST_DEVICE _Single _NAME(__float2, _##mode)(float a) {    \
    return _SingleRaw{_Ops::from_float(a, __scalepy::rounding::mode)}; \
  }
#define __SCALEPY_TO_INTEGER(mode, T, name)                                                 \
  __SCALEPY_HOST_DEVICE T _NAME(__, 2##name##_##mode)(_Single a) {                          \
    return __scalepy::round_to_integer<T>(_NAME(__, 2float)(a), __scalepy::rounding::mode); \
  }
#define __SCALEPY_INTEGER_IN_MODE(mode, modifier, T, name)               \
  __SCALEPY_TO_INTEGER(mode, T, name)                                    \
  __SCALEPY_HOST_DEVICE _Single _NAME(__##name##2, _##mode)(T a) {       \
    return _SingleRaw{_Ops::from_integer(a, __scalepy::rounding::mode)}; \
  }
#define __SCALEPY_INTEGER(T, name) __SCALEPY_ROUNDING_MODES(__SCALEPY_INTEGER_IN_MODE, T, name)
__SCALEPY_ROUNDING_MODES(__SCALEPY_FROM_FLOAT, )
__SCALEPY_FLOAT16_INTEGERS(__SCALEPY_INTEGER)
__SCALEPY_TO_INTEGER(rz, signed char, char)
__SCALEPY_TO_INTEGER(rz, unsigned char, uchar)
#undef __SCALEPY_FROM_FLOAT
#undef __SCALEPY_TO_INTEGER
#undef __SCALEPY_INTEGER_IN_MODE
#undef __SCALEPY_INTEGER
#undef __SCALEPY_FLOAT16_INTEGERS

__SCALEPY_HOST_DEVICE _Pair _NAME(__floats2, 2_rn)(float first, float second) {
  return __scalepy::bit_cast<_Pair>(_Ops::from_floats(first, second));
}
__SCALEPY_HOST_DEVICE _Pair _NAME(__float2, 2_rn)(float a) { return _NAME(__floats2, 2_rn)(a, a); }
__SCALEPY_HOST_DEVICE _Pair _NAME(__float22, 2_rn)(float2 a) { return _NAME(__floats2, 2_rn)(a.x, a.y); }
__SCALEPY_HOST_DEVICE float __low2float(_Pair a) { return _NAME(__, 2float)(a.x); }
__SCALEPY_HOST_DEVICE float __high2float(_Pair a) { return _NAME(__, 2float)(a.y); }
__SCALEPY_HOST_DEVICE float2 _NAME(__, 22float2)(_Pair a) { return {__low2float(a), __high2float(a)}; }

__SCALEPY_HOST_DEVICE _Pair _NAME(make_, 2)(_Single first, _Single second) { return {first, second}; }
__SCALEPY_HOST_DEVICE _Pair _NAME(__halves2, 2)(_Single first, _Single second) { return {first, second}; }
__SCALEPY_HOST_DEVICE _Single _NAME(__low2, )(_Pair a) { return a.x; }
__SCALEPY_HOST_DEVICE _Single _NAME(__high2, )(_Pair a) { return a.y; }
__SCALEPY_HOST_DEVICE _Pair _NAME(__low2, 2)(_Pair a) { return {a.x, a.x}; }
__SCALEPY_HOST_DEVICE _Pair _NAME(__high2, 2)(_Pair a) { return {a.y, a.y}; }
__SCALEPY_HOST_DEVICE _Pair _NAME(__lows2, 2)(_Pair a, _Pair b) { return {a.x, b.x}; }
__SCALEPY_HOST_DEVICE _Pair _NAME(__highs2, 2)(_Pair a, _Pair b) { return {a.y, b.y}; }
__SCALEPY_HOST_DEVICE _Pair __lowhigh2highlow(_Pair a) { return {a.y, a.x}; }
