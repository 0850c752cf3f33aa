// The operations beneath __half and __nv_bfloat16, on bit patterns: 16 bits for one value and 32 for a pair.
// A portable version of each serves the host; the two formats replace those that a GPU does better.
#pragma once

#include "float_formats.h"

namespace __scalepy {

typedef unsigned short single_bits;
typedef unsigned pair_bits;

__SCALEPY_HOST_DEVICE single_bits low(pair_bits pair) { return static_cast<single_bits>(pair); }
__SCALEPY_HOST_DEVICE single_bits high(pair_bits pair) { return static_cast<single_bits>(pair >> 16); }
__SCALEPY_HOST_DEVICE pair_bits pack(single_bits first, single_bits second) {
  return first | static_cast<pair_bits>(second) << 16;
}

#define __SCALEPY_PRIMITIVE static __SCALEPY_HOST_DEVICE

// Defines an operation on one value, and the same on each value of a pair.
#define __SCALEPY_PORTABLE_BINARY(name, ...)                                                 \
  __SCALEPY_PRIMITIVE single_bits name(single_bits a, single_bits b) { return __VA_ARGS__; } \
  __SCALEPY_PRIMITIVE pair_bits name(pair_bits a, pair_bits b) {                             \
    return pack(name(low(a), low(b)), name(high(a), high(b)));                               \
  }
// A float has more than twice the bits of either format, so rounding twice gives what rounding once would.
#define __SCALEPY_PORTABLE_ARITHMETIC(name, operation)                                             \
  __SCALEPY_PORTABLE_BINARY(name, Self::from_float(Self::to_float(a) operation Self::to_float(b))) \
  __SCALEPY_PORTABLE_BINARY(name##_unfused, name(a, b))

template <class Self, class Format> struct portable_float16 : Format {
  __SCALEPY_PRIMITIVE pair_bits from_floats(float first, float second) {
    return pack(Self::from_float(first), Self::from_float(second));
  }
  __SCALEPY_PRIMITIVE single_bits from_double(double value) {
    return convert<Format, binary64>(bit_cast<unsigned long long>(value));
  }
  template <class Integer> __SCALEPY_PRIMITIVE single_bits from_integer(Integer value, rounding mode) {
    return convert_integer<Format>(value, mode);
  }

  __SCALEPY_PRIMITIVE bool is_nan(single_bits a) { return (a & 0x7fff) > Format::infinity; }
  // A float that compares as the value does.
  __SCALEPY_PRIMITIVE float comparable(single_bits a) { return Self::to_float(a); }

  __SCALEPY_PORTABLE_ARITHMETIC(add, +)
  __SCALEPY_PORTABLE_ARITHMETIC(subtract, -)
  __SCALEPY_PORTABLE_ARITHMETIC(multiply, *)
  __SCALEPY_PORTABLE_BINARY(divide, Self::from_float(quotient(Self::to_float(a), Self::to_float(b))))
  __SCALEPY_PORTABLE_BINARY(least, choose(a, b, rank(a) < rank(b)))
  __SCALEPY_PORTABLE_BINARY(greatest, choose(a, b, rank(a) > rank(b)))
  __SCALEPY_PORTABLE_BINARY(least_or_nan, is_nan(a) || is_nan(b) ? single_bits(0x7fff) : least(a, b))
  __SCALEPY_PORTABLE_BINARY(greatest_or_nan, is_nan(a) || is_nan(b) ? single_bits(0x7fff) : greatest(a, b))

  // The product is exact in a double. An inexact sum is made odd, so that it cannot pass for a tie.
  __SCALEPY_PRIMITIVE single_bits multiply_add(single_bits a, single_bits b, single_bits c) {
    const double product = double(Self::to_float(a)) * double(Self::to_float(b)), addend = Self::to_float(c);
    const double sum = product + addend, taken = sum - product;
    const double error = (product - (sum - taken)) + (addend - taken);
    unsigned long long odd = bit_cast<unsigned long long>(sum);
    if (error < 0 || error > 0) odd = (odd - ((error < 0) != (sum < 0))) | 1;
    return convert<Format, binary64>(odd);
  }
  __SCALEPY_PRIMITIVE pair_bits multiply_add(pair_bits a, pair_bits b, pair_bits c) {
    return pack(multiply_add(low(a), low(b), low(c)), multiply_add(high(a), high(b), high(c)));
  }

  __SCALEPY_PRIMITIVE float quotient(float dividend, float divisor) {
#ifdef __CUDA_ARCH__
    asm("div.rn.f32 %0, %0, %1;" : "+f"(dividend) : "f"(divisor));  // whatever -ftz and -prec-div say
    return dividend;
#else
    return dividend / divisor;
#endif
  }

 private:
  // Orders all numbers, with -0 below +0.
  __SCALEPY_PRIMITIVE int rank(single_bits a) { return a & 0x8000 ? -1 - (a & 0x7fff) : a; }
  __SCALEPY_PRIMITIVE single_bits choose(single_bits a, single_bits b, bool first) {
    return is_nan(a) ? (is_nan(b) ? single_bits(0x7fff) : b) : first || is_nan(b) ? a : b;
  }
};

#define __SCALEPY_PTX_BINARY_OF(Bits, constraint, name, instruction)                         \
  __SCALEPY_PRIMITIVE Bits name(Bits a, Bits b) {                                            \
    Bits result;                                                                             \
    asm(instruction " %0, %1, %2;" : "=" constraint(result) : constraint(a), constraint(b)); \
    return result;                                                                           \
  }
#define __SCALEPY_PTX_BINARY(name, instruction)                \
  __SCALEPY_PTX_BINARY_OF(single_bits, "h", name, instruction) \
  __SCALEPY_PTX_BINARY_OF(pair_bits, "r", name, instruction "x2")
#define __SCALEPY_PTX_FROM_FLOATS(type)                                               \
  __SCALEPY_PRIMITIVE pair_bits from_floats(float first, float second) {              \
    pair_bits result;                                                                 \
    asm("cvt.rn" type "x2.f32 %0, %2, %1;" : "=r"(result) : "f"(first), "f"(second)); \
    return result;                                                                    \
  }
#define __SCALEPY_RETURN_NARROWED(suffix, modifier, type)                \
  if (mode == rounding::suffix) {                                        \
    single_bits result;                                                  \
    asm("cvt" modifier type ".f32 %0, %1;" : "=h"(result) : "f"(value)); \
    return result;                                                       \
  }

struct half_primitives : portable_float16<half_primitives, binary16> {
#ifdef __CUDA_ARCH__
  // LLVM's own half type, where it means what PTX does: then it folds, contracts and packs on both vendors.
  typedef _Float16 native_pair __attribute__((ext_vector_type(2)));
  __SCALEPY_PRIMITIVE _Float16 native(single_bits a) { return __builtin_bit_cast(_Float16, a); }
  __SCALEPY_PRIMITIVE native_pair native(pair_bits a) { return __builtin_bit_cast(native_pair, a); }
#define __SCALEPY_NATIVE(name, parameters, ...)                    \
  template <class Bits> __SCALEPY_PRIMITIVE Bits name parameters { \
    return __builtin_bit_cast(Bits, __VA_ARGS__);                  \
  }
  __SCALEPY_NATIVE(add, (Bits a, Bits b), native(a) + native(b))
  __SCALEPY_NATIVE(subtract, (Bits a, Bits b), native(a) - native(b))
  __SCALEPY_NATIVE(multiply, (Bits a, Bits b), native(a) * native(b))
  __SCALEPY_NATIVE(multiply_add, (Bits a, Bits b, Bits c),
                   __builtin_elementwise_fma(native(a), native(b), native(c)))
  __SCALEPY_PTX_BINARY(add_unfused, "add.rn.f16")
  __SCALEPY_PTX_BINARY(subtract_unfused, "sub.rn.f16")
  __SCALEPY_PTX_BINARY(multiply_unfused, "mul.rn.f16")
  __SCALEPY_NATIVE(least, (Bits a, Bits b), __builtin_elementwise_minimumnum(native(a), native(b)))
  __SCALEPY_NATIVE(greatest, (Bits a, Bits b), __builtin_elementwise_maximumnum(native(a), native(b)))
#undef __SCALEPY_NATIVE
#if __CUDA_ARCH__ >= 800
  __SCALEPY_PTX_BINARY(least_or_nan, "min.NaN.f16")
  __SCALEPY_PTX_BINARY(greatest_or_nan, "max.NaN.f16")
  __SCALEPY_PTX_FROM_FLOATS(".f16")
#endif

  __SCALEPY_PRIMITIVE float to_float(single_bits a) { return native(a); }
  __SCALEPY_PRIMITIVE single_bits from_float(float value, rounding mode = rounding::rn) {
    __SCALEPY_ROUNDING_MODES(__SCALEPY_RETURN_NARROWED, ".f16")
    __builtin_unreachable();
  }
  __SCALEPY_PRIMITIVE single_bits from_double(double value) {
    single_bits result;
    asm("cvt.rn.f16.f64 %0, %1;" : "=h"(result) : "d"(value));
    return result;
  }
  // An integer that a float cannot hold is far beyond the greatest half.
  template <class Integer> __SCALEPY_PRIMITIVE single_bits from_integer(Integer value, rounding mode) {
    return from_float(float(value), mode);
  }
#else
  // A normal number needs only its fields moved.
  static constexpr unsigned excess_bits = 13, least_normal = 0x400, rebias = (127 - 15) << 23;
  __SCALEPY_PRIMITIVE float to_float(single_bits a) {
    const unsigned magnitude = a & 0x7fff;
    if (magnitude - least_normal >= infinity - least_normal)
      return bit_cast<float>(convert<binary32, binary16>(a));
    return bit_cast<float>(pack(0, a & sign) | ((magnitude << excess_bits) + rebias));
  }
  __SCALEPY_PRIMITIVE single_bits from_float(float value, rounding mode = rounding::rn) {
    const unsigned bits = bit_cast<unsigned>(value), moved = (bits & 0x7fffffff) - rebias,
                   kept = moved >> excess_bits;
    if (mode != rounding::rn || kept - least_normal >= infinity - least_normal)
      return convert<binary16, binary32>(bits, mode);
    return static_cast<single_bits>((high(bits) & sign) | (moved + 0xfff + (kept & 1)) >> excess_bits);
  }
#endif
};

struct bfloat16_primitives : portable_float16<bfloat16_primitives, brain16> {
  __SCALEPY_PRIMITIVE float to_float(single_bits a) { return bit_cast<float>(pack(0, a)); }
  __SCALEPY_PRIMITIVE single_bits from_float(float value, rounding mode = rounding::rn) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    __SCALEPY_RETURN_NARROWED(rn, ".rn", ".bf16")
    __SCALEPY_RETURN_NARROWED(rz, ".rz", ".bf16")
#endif
    const unsigned bits = bit_cast<unsigned>(value);
    if ((bits & 0x7fffffff) > binary32::infinity) return 0x7fff;
    if (mode == rounding::rn) return high(bits + 0x7fff + (high(bits) & 1));
    return high(rounds_away_from_zero(mode, bits >> 31) ? bits + 0xffff : bits);
  }

#ifdef __CUDA_ARCH__
#if __SCALEPY_FTZ__
  // As floats, the denormals would all compare equal.
  __SCALEPY_PRIMITIVE float comparable(single_bits a) {
    return is_nan(a) ? __builtin_nanf("") : a & 0x8000 ? -float(a & 0x7fff) : float(a);
  }
#endif
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  __SCALEPY_PTX_FROM_FLOATS(".bf16")
  __SCALEPY_PTX_BINARY(least, "min.bf16")
  __SCALEPY_PTX_BINARY(greatest, "max.bf16")
  __SCALEPY_PTX_BINARY(least_or_nan, "min.NaN.bf16")
  __SCALEPY_PTX_BINARY(greatest_or_nan, "max.NaN.bf16")
  __SCALEPY_PRIMITIVE single_bits multiply_add(single_bits a, single_bits b, single_bits c) {
    asm("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(c) : "h"(a), "h"(b));
    return c;
  }
  __SCALEPY_PRIMITIVE pair_bits multiply_add(pair_bits a, pair_bits b, pair_bits c) {
    asm("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(c) : "r"(a), "r"(b));
    return c;
  }
#if __CUDA_ARCH__ >= 900
  __SCALEPY_PTX_BINARY(add, "add.bf16")
  __SCALEPY_PTX_BINARY(subtract, "sub.bf16")
  __SCALEPY_PTX_BINARY(multiply, "mul.bf16")
  __SCALEPY_PTX_BINARY(add_unfused, "add.rn.bf16")
  __SCALEPY_PTX_BINARY(subtract_unfused, "sub.rn.bf16")
  __SCALEPY_PTX_BINARY(multiply_unfused, "mul.rn.bf16")
#else
#define __SCALEPY_BY_FMA(name, ...)                                                                         \
  template <class Bits> __SCALEPY_PRIMITIVE Bits name(Bits a, Bits b) { return multiply_add(__VA_ARGS__); } \
  template <class Bits> __SCALEPY_PRIMITIVE Bits name##_unfused(Bits a, Bits b) { return name(a, b); }
  __SCALEPY_BY_FMA(add, a, Bits(pack(one, one)), b)
  __SCALEPY_BY_FMA(subtract, b, Bits(pack(sign | one, sign | one)), a)
  __SCALEPY_BY_FMA(multiply, a, b, Bits(pack(sign, sign)))
#undef __SCALEPY_BY_FMA
#endif
#endif
};

#undef __SCALEPY_PRIMITIVE
#undef __SCALEPY_PORTABLE_BINARY
#undef __SCALEPY_PORTABLE_ARITHMETIC
#undef __SCALEPY_PTX_BINARY_OF
#undef __SCALEPY_PTX_BINARY
#undef __SCALEPY_PTX_FROM_FLOATS
#undef __SCALEPY_RETURN_NARROWED

}  // namespace __scalepy
