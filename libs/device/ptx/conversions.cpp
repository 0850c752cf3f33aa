// Conversions that round, each exactly once. A NaN becomes NVIDIA's: all bits but the sign.
#include "ptx/rounding.h"

namespace {

constexpr u16 kHalfNaN = 0x7fff;

template <class Float, class Integer> PTX_INLINE Float from_integer(Integer value, Rounding mode) {
  constexpr u32 kValueBits = 8 * sizeof(Integer) - (Integer(-1) < 0);
  constexpr Float kTooLarge = 2 * Float(1ull << (kValueBits - 1));
  Float nearest = Float(value);
  bool fits = nearest < kTooLarge;
  Integer back = Integer(fits ? nearest : 0);
  return directed(nearest, fits && value > back, !fits || value < back, mode);
}

// Works on the bits, so that it does not depend on the denormal mode.
PTX_INLINE u16 to_bfloat(float value, Rounding mode) {
  u32 bits = bit_cast<u32>(value);
  bool outward = mode == (bits >> 31 ? kDown : kUp);
  u32 carry = mode == kNearest ? 0x7fff + (bits >> 16 & 1) : outward ? 0xffff : 0;
  return value != value ? kHalfNaN : u16((bits + carry) >> 16);
}

// To nearest, and saturating at the largest finite value.
template <u32 MantissaBits, u32 Bias, u32 Largest> PTX_INLINE u8 to_byte(float value) {
  constexpr u32 kDropped = 23 - MantissaBits, kSmallestNormal = (128 - Bias) << 23;
  // Adding this leaves the last place of a denormal result in the last place of a float.
  constexpr u32 kAligner = kSmallestNormal + (kDropped << 23);
  u32 bits = bit_cast<u32>(magnitude(value));
  u32 denormal = bit_cast<u32>(magnitude(value) + bit_cast<float>(kAligner)) - kAligner;
  u32 normal = (bits - ((127 - Bias) << 23) + (1 << (kDropped - 1)) - 1 + (bits >> kDropped & 1)) >> kDropped;
  u32 code = bits < kSmallestNormal ? denormal : normal < Largest ? normal : Largest;
  return value != value ? 0x7f : u8(code | (bit_cast<u32>(value) >> 24 & 0x80));
}

}  // namespace

PTX_ROUTINE(float, f32_from_s32)(s32 value, Rounding mode) { return from_integer<float>(value, mode); }
PTX_ROUTINE(float, f32_from_u32)(u32 value, Rounding mode) { return from_integer<float>(value, mode); }
PTX_ROUTINE(float, f32_from_s64)(s64 value, Rounding mode) { return from_integer<float>(value, mode); }
PTX_ROUTINE(float, f32_from_u64)(u64 value, Rounding mode) { return from_integer<float>(value, mode); }
PTX_ROUTINE(double, f64_from_s64)(s64 value, Rounding mode) { return from_integer<double>(value, mode); }
PTX_ROUTINE(double, f64_from_u64)(u64 value, Rounding mode) { return from_integer<double>(value, mode); }

PTX_ROUTINE(float, f32_from_f64)(double value, Rounding mode) {
  float nearest = float(value);
  return directed(nearest, value > nearest, value < nearest, mode);
}

PTX_ROUTINE(u16, f16_from_f32)(float value, Rounding mode) {
  _Float16 nearest = _Float16(value);
  u16 bits = step(bit_cast<u16>(nearest), value > float(nearest), value < float(nearest), mode);
  return value != value ? kHalfNaN : bits;
}

PTX_ROUTINE(u16, bf16_from_f32)(float value, Rounding mode) { return to_bfloat(value, mode); }
PTX_ROUTINE(u8, e4m3_from_f32)(float value) { return to_byte<3, 7, 0x7e>(value); }
PTX_ROUTINE(u8, e5m2_from_f32)(float value) { return to_byte<2, 15, 0x7b>(value); }

// The operands are bf16 values. Their product is exact in a float, so the error is that of one sum.
PTX_ROUTINE(u16, fma_bf16)(float a, float b, float c) {
  float sum = fused(a, b, c);
  float error = magnitude(a * b) >= magnitude(c) ? fused(a, b, -sum) + c : fused(a, b, c - sum);
  return to_bfloat(directed(sum, error, kToOdd), kNearest);
}
