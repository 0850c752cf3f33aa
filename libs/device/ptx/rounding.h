// Directed rounding without a change of the hardware's mode: take the nearest result, learn on which
// side of it the exact one lies, and move by one unit in the last place where the mode asks for that.
#pragma once

#include "ptx/routine.h"

// As inline_ptx/instructions/common.py numbers them. Rounding to odd picks, of an inexact value's two
// neighbours, the one whose last bit is set: a second rounding to fewer bits is then still correct.
enum Rounding : u32 { kNearest, kTowardZero, kDown, kUp, kToOdd };

// `nearest` is an encoding. `above` and `below` say where the exact value is; if neither, it is exact.
template <class Bits> PTX_INLINE Bits step(Bits nearest, bool above, bool below, Rounding mode) {
  bool negative = nearest >> (8 * sizeof(Bits) - 1);
  bool too_large = negative ? above : below, too_small = negative ? below : above;
  if (mode == kNearest) return nearest;
  if (mode == kToOdd) return Bits((nearest - too_large) | (above || below));
  bool outward = mode == (negative ? kDown : kUp);
  return Bits(outward ? nearest + too_small : nearest - too_large);
}

PTX_INLINE float directed(float nearest, bool above, bool below, Rounding mode) {
  return bit_cast<float>(step(bit_cast<u32>(nearest), above, below, mode));
}

PTX_INLINE double directed(double nearest, bool above, bool below, Rounding mode) {
  return bit_cast<double>(step(bit_cast<u64>(nearest), above, below, mode));
}

// `error` has the sign of the exact value minus `nearest`. A NaN counts as no error.
template <class T> PTX_INLINE T directed(T nearest, T error, Rounding mode) {
  return directed(nearest, error > 0, error < 0, mode);
}

template <class T> PTX_INLINE T fused(T a, T b, T c) { return __builtin_elementwise_fma(a, b, c); }
template <class T> PTX_INLINE T magnitude(T value) { return __builtin_elementwise_abs(value); }

PTX_INLINE float scaled(float value, s32 power) { return __builtin_ldexpf(value, power); }
PTX_INLINE double scaled(double value, s32 power) { return __builtin_ldexp(value, power); }
