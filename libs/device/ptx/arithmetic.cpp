// Floating-point arithmetic in the directed rounding modes. Operands are scaled to near 1 before the error
// of a result is computed, so that the error can neither overflow nor underflow.
#include "ptx/rounding.h"

namespace {

// An exact zero from operands of opposite signs is +0, but -0 when rounding down.
template <class T> PTX_INLINE T zero_sum(T nearest, T error, T a, T b, Rounding mode) {
  bool cancelled = nearest == 0 && error == 0 && (__builtin_signbit(a) || __builtin_signbit(b));
  return mode == kDown && cancelled ? T(-0.0) : directed(nearest, error, mode);
}

template <class T> PTX_INLINE T add(T a, T b, Rounding mode) {
  bool ordered = magnitude(a) >= magnitude(b);
  T sum = a + b, larger = ordered ? a : b, smaller = ordered ? b : a;
  return zero_sum(sum, smaller - (sum - larger), a, b, mode);
}

template <class T> PTX_INLINE T multiply(T a, T b, Rounding mode) {
  T product = a * b;
  return directed(product, fused(mantissa(a), mantissa(b), -scaled(product, -exponent(a) - exponent(b))),
                  mode);
}

template <class T> PTX_INLINE T divide(T a, T b, Rounding mode) {
  T quotient = a / b;
  T remainder = fused(-scaled(quotient, exponent(b) - exponent(a)), mantissa(b), mantissa(a));
  return directed(quotient, b < 0 ? -remainder : remainder, mode);
}

template <class T> PTX_INLINE T square_root(T a, Rounding mode) {
  T root = __builtin_elementwise_sqrt(a);
  return directed(root, fused(-mantissa(root), mantissa(root), scaled(a, -2 * exponent(root))), mode);
}

// Knuth's two-sum: afterwards `high` is the rounded sum, and `low` its exact error.
template <class T> PTX_INLINE void exact_sum(T &high, T &low) {
  T sum = high + low, from_low = sum - high;
  low = (high - (sum - from_low)) + (low - from_low);
  high = sum;
}

// Has the sign of a * b + c - result. The terms are summed without error, as in Shewchuk's expansions.
template <class T> PTX_INLINE T fused_error(T a, T b, T c, T result) {
  constexpr s32 kOutOfReach = sizeof(T) == 4 ? 56 : 116;  // over twice the precision
  s32 power = exponent(a) + exponent(b), gap = exponent(c) - power;
  T high = mantissa(a) * mantissa(b);
  if (high == 0 || (c != 0 && gap > kOutOfReach)) return high;
  T low = fused(mantissa(a), mantissa(b), -high);
  // An addend that is too small to reach the product counts only by its sign.
  T terms[] = {low, high, scaled(mantissa(c), gap < -kOutOfReach ? -kOutOfReach : gap),
               -scaled(result, -power)};
#pragma unroll
  for (u32 added = 2; added < 4; added++) {
#pragma unroll
    for (u32 index = 0; index < added; index++) exact_sum(terms[added], terms[index]);
  }
  return terms[3] != 0 ? terms[3] : terms[2] != 0 ? terms[2] : terms[1] != 0 ? terms[1] : terms[0];
}

template <class T> PTX_INLINE T multiply_add(T a, T b, T c, Rounding mode) {
  T result = fused(a, b, c);
  if (!__builtin_isfinite(a) || !__builtin_isfinite(b) || !__builtin_isfinite(c)) return result;
  return zero_sum(result, __builtin_isinf(result) ? -result : fused_error(a, b, c, result), a * b, c, mode);
}

}  // namespace

#define PTX_ARITHMETIC(T, suffix)                                                        \
  PTX_ROUTINE(T, add_##suffix)(T a, T b, Rounding mode) { return add(a, b, mode); }      \
  PTX_ROUTINE(T, mul_##suffix)(T a, T b, Rounding mode) { return multiply(a, b, mode); } \
  PTX_ROUTINE(T, div_##suffix)(T a, T b, Rounding mode) { return divide(a, b, mode); }   \
  PTX_ROUTINE(T, sqrt_##suffix)(T a, Rounding mode) { return square_root(a, mode); }     \
  PTX_ROUTINE(T, fma_##suffix)(T a, T b, T c, Rounding mode) { return multiply_add(a, b, c, mode); }
PTX_ARITHMETIC(float, f32)
PTX_ARITHMETIC(double, f64)
