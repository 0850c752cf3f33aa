// Conversion between binary floating-point formats, in integer arithmetic: for the host, and for what a GPU
// has no instruction for.
#pragma once

#include "attributes.h"

namespace __scalepy {

enum class rounding { rn, rz, ru, rd };

template <class To, class From> __SCALEPY_HOST_DEVICE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From), "sizes differ");
  To to;
  __builtin_memcpy(static_cast<void *>(&to), &from, sizeof to);
  return to;
}

template <class Storage, int ExponentBits, int FractionBits> struct float_format {
  typedef Storage bits;
  static constexpr int fraction_bits = FractionBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr bits sign = bits(1) << (ExponentBits + FractionBits);
  static constexpr bits infinity = bits((1 << ExponentBits) - 1) << FractionBits;
  static constexpr bits not_a_number = sign - 1;  // NVIDIA's canonical one
  static constexpr bits one = bits(bias) << FractionBits;
};
typedef float_format<unsigned long long, 11, 52> binary64;
typedef float_format<unsigned, 8, 23> binary32;
typedef float_format<unsigned short, 5, 10> binary16;
typedef float_format<unsigned short, 8, 7> brain16;

__SCALEPY_HOST_DEVICE bool rounds_away_from_zero(rounding mode, bool negative) {
  return mode == (negative ? rounding::rd : rounding::ru);
}

// Encodes the magnitude significand * 2^exponent. The exponent field may overflow into the bits above it.
template <class To>
__SCALEPY_HOST_DEVICE unsigned long long encode_magnitude(unsigned long long significand, int exponent,
                                                          bool negative, rounding mode) {
  if (significand == 0) return 0;
  const int leading = exponent + 63 - __builtin_clzll(significand);
  const int binade = leading > 1 - To::bias ? leading : 1 - To::bias;
  const int excess = binade - To::fraction_bits - exponent;
  const unsigned long long kept = excess <= 0   ? significand << -excess
                                  : excess < 64 ? significand >> excess
                                                : 0;
  const unsigned long long lost = excess <= 0 ? 0 : excess <= 64 ? significand << (64 - excess) : 1;
  const bool increment = mode == rounding::rn ? (lost | (kept & 1)) > 1ull << 63
                                              : lost != 0 && rounds_away_from_zero(mode, negative);
  // The leading bit of a normal number adds the missing one to the exponent field.
  return (static_cast<unsigned long long>(binade + To::bias - 1) << To::fraction_bits) + kept + increment;
}

// The same for a finite magnitude in another format.
template <class To, class From>
__SCALEPY_HOST_DEVICE unsigned long long recode_magnitude(unsigned long long magnitude, bool negative,
                                                          rounding mode) {
  const int field = static_cast<int>(magnitude >> From::fraction_bits);
  const int binades = field == 0 ? 0 : field - 1;
  const unsigned long long significand =
      magnitude - (static_cast<unsigned long long>(binades) << From::fraction_bits);
  return encode_magnitude<To>(significand, binades + 1 - From::bias - From::fraction_bits, negative, mode);
}

template <class To>
__SCALEPY_HOST_DEVICE typename To::bits add_sign(unsigned long long magnitude, bool negative, rounding mode) {
  if (magnitude >= To::infinity)
    magnitude = To::infinity - !(mode == rounding::rn || rounds_away_from_zero(mode, negative));
  return static_cast<typename To::bits>(negative ? magnitude | To::sign : magnitude);
}

template <class To, class From>
__SCALEPY_HOST_DEVICE typename To::bits convert(typename From::bits from, rounding mode = rounding::rn) {
  const bool negative = (from & From::sign) != 0;
  const unsigned long long magnitude = from & (From::sign - 1);
  if (magnitude > From::infinity) return To::not_a_number;
  if (magnitude == From::infinity) return add_sign<To>(To::infinity, negative, rounding::rn);
  return add_sign<To>(recode_magnitude<To, From>(magnitude, negative, mode), negative, mode);
}

template <class Integer> struct integer_range {
  static constexpr bool is_signed = Integer(-1) < Integer(1);
  static constexpr Integer greatest = Integer(~0ull >> (64 - 8 * sizeof(Integer) + is_signed));
  static constexpr Integer least = Integer(~greatest);
};

template <class To, class Integer>
__SCALEPY_HOST_DEVICE typename To::bits convert_integer(Integer value, rounding mode) {
  const bool negative = integer_range<Integer>::is_signed && static_cast<long long>(value) < 0;
  const unsigned long long extended = static_cast<unsigned long long>(value);
  return add_sign<To>(encode_magnitude<To>(negative ? 0 - extended : extended, 0, negative, mode), negative,
                      mode);
}

// On the device these two are PTX, whose instructions keep denormals even under -ftz.
#define __SCALEPY_RETURN_CVT(suffix, modifier, Result, types, constraint)           \
  if (mode == rounding::suffix) {                                                   \
    Result result;                                                                  \
    asm("cvt" modifier "i" types " %0, %1;" : "=" constraint(result) : "f"(value)); \
    return result;                                                                  \
  }

__SCALEPY_HOST_DEVICE float round_to_whole(float value, rounding mode) {
#ifdef __CUDA_ARCH__
  __SCALEPY_ROUNDING_MODES(__SCALEPY_RETURN_CVT, float, ".f32.f32", "f")
  __builtin_unreachable();
#else
  return mode == rounding::rn   ? __builtin_rintf(value)
         : mode == rounding::rz ? __builtin_truncf(value)
         : mode == rounding::ru ? __builtin_ceilf(value)
                                : __builtin_floorf(value);
#endif
}

// Saturates. As on NVIDIA's hardware, NaN gives 0, but 2^63 in a 64-bit type.
template <class Integer> __SCALEPY_HOST_DEVICE Integer round_to_integer(float value, rounding mode) {
  typedef integer_range<Integer> range;
  if (value != value) return Integer(sizeof(Integer) == 8 ? 1ull << 63 : 0);
  const float whole = round_to_whole(value, mode);
  if (whole <= float(range::least)) return range::least;
  if (whole >= float(range::greatest)) return range::greatest;
  return Integer(whole);
}

#ifdef __CUDA_ARCH__
#define __SCALEPY_ROUND_TO(Integer, type, constraint)                                               \
  template <> __SCALEPY_HOST_DEVICE Integer round_to_integer<Integer>(float value, rounding mode) { \
    __SCALEPY_ROUNDING_MODES(__SCALEPY_RETURN_CVT, Integer, type ".f32", constraint)                \
    __builtin_unreachable();                                                                        \
  }
__SCALEPY_ROUND_TO(short, ".s16", "h")
__SCALEPY_ROUND_TO(unsigned short, ".u16", "h")
__SCALEPY_ROUND_TO(int, ".s32", "r")
__SCALEPY_ROUND_TO(unsigned, ".u32", "r")
__SCALEPY_ROUND_TO(long long, ".s64", "l")
__SCALEPY_ROUND_TO(unsigned long long, ".u64", "l")
#undef __SCALEPY_ROUND_TO
#endif
#undef __SCALEPY_RETURN_CVT

}  // namespace __scalepy
