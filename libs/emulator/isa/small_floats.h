// The floating-point formats that C++ lacks. Each converts to and from double, in which sums, products
// and fused multiply-adds of such values are close enough to exact that one more rounding is harmless.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace emulator {

// Narrows so that an inexact result is odd, after which rounding again equals rounding once.
inline float round_to_odd(double value) {
  const float nearby = value;
  uint32_t bits = std::bit_cast<uint32_t>(nearby);
  if (nearby < value || nearby > value) bits = (bits - (std::fabs(nearby) > std::fabs(value))) | 1;
  return std::bit_cast<float>(bits);
}

struct Half {
  uint16_t bits;

  Half() = default;
  // Rounds in the host's current mode.
  Half(double value) : bits(std::bit_cast<uint16_t>(_Float16(round_to_odd(value)))) {}
  operator double() const {
    float widened = std::bit_cast<_Float16>(bits);
    // Keeps the compiler from merging two fast conversions into a library call.
    asm("" : "+x"(widened));
    return widened;
  }
};

struct BrainFloat {
  uint16_t bits;

  BrainFloat() = default;
  // Rounds to nearest.
  BrainFloat(double value) {
    const uint32_t wide = std::bit_cast<uint32_t>(round_to_odd(value));
    bits = std::isnan(value) ? wide >> 16 | 0x40 : (wide + 0x7fff + (wide >> 16 & 1)) >> 16;
  }
  operator double() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

template <class T> struct Pair {
  T low, high;
};

// The layout of an IEEE format, for code that works on its bits.
template <class Storage, int Mantissa> struct Layout {
  using Bits = Storage;
  static constexpr int kMantissaBits = Mantissa;
  static constexpr Bits kSign = Bits{1} << (sizeof(Bits) * 8 - 1);
  static constexpr Bits kMantissa = (Bits{1} << Mantissa) - 1;
  static constexpr Bits kExponent = kSign - 1 - kMantissa;
  static constexpr Bits kQuiet = Bits{1} << (Mantissa - 1);
  static constexpr int kBias = kExponent >> (Mantissa + 1);
};
template <class T> struct Format;
template <> struct Format<Half> : Layout<uint16_t, 10> {};
template <> struct Format<float> : Layout<uint32_t, 23> {};
template <> struct Format<double> : Layout<uint64_t, 52> {};

template <class T> auto to_bits(T value) { return std::bit_cast<typename Format<T>::Bits>(value); }
template <class T> T from_bits(typename Format<T>::Bits bits) { return std::bit_cast<T>(bits); }
template <class T> bool is_negative(T value) { return to_bits(value) & Format<T>::kSign; }
template <class T> bool is_nan(T value) {
  return (to_bits(value) & (Format<T>::kSign - 1)) > Format<T>::kExponent;
}
template <class T> bool is_signalling(T value) {
  return is_nan(value) & !(to_bits(value) & Format<T>::kQuiet);
}
template <class T> T quieted(T value) { return from_bits<T>(to_bits(value) | Format<T>::kQuiet); }
template <class T> int biased_exponent(T value) {
  return (to_bits(value) & Format<T>::kExponent) >> Format<T>::kMantissaBits;
}
template <class T> T flushed(T value) {
  return from_bits<T>(biased_exponent(value) ? to_bits(value) : to_bits(value) & Format<T>::kSign);
}

// What AMD calls fp8 (three mantissa bits) and bf8 (two), in CDNA 3's "fnuz" flavour or in OCP's.
struct Float8Format {
  int mantissa_bits;
  bool fnuz;

  constexpr int bias() const { return (1 << (6 - mantissa_bits)) - 1 + fnuz; }
  constexpr unsigned largest() const { return fnuz ? 0x7f : mantissa_bits == 3 ? 0x7e : 0x7b; }

  float decode(uint8_t bits) const {
    const unsigned magnitude = bits & 0x7f, unit = 1 << mantissa_bits;
    if (fnuz && bits == 0x80) return -NAN;
    if (magnitude > largest() && magnitude % unit) return -NAN;
    const int exponent = magnitude / unit;
    const float value = magnitude > largest() ? INFINITY
                                              : std::ldexp(float(magnitude % unit + (exponent ? unit : 0)),
                                                           std::max(exponent, 1) - bias() - mantissa_bits);
    return bits & 0x80 ? -value : value;
  }

  // Rounds to nearest. Overflow gives infinity where the format has one, and NaN elsewhere.
  uint8_t encode(float value) const {
    const unsigned sign = is_negative(value) ? 0x80 : 0;
    if (std::isnan(value)) return fnuz ? 0x80 : sign | 0x7f;
    const int exponent = std::max(biased_exponent(value) - 127 + bias(), 1);
    const float steps = __builtin_roundevenf(std::ldexp(std::fabs(value), bias() + mantissa_bits - exponent));
    const float magnitude = ((exponent - 1) << mantissa_bits) + steps;
    if (magnitude > largest()) return fnuz ? 0x80 : sign | (largest() + 1);
    return fnuz && magnitude == 0 ? 0 : sign | unsigned(magnitude);
  }
};

}  // namespace emulator
