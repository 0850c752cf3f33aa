// The approximate functions without .ftz. The GPU's own flush denormals, so these scale around them.
#include "ptx/rounding.h"

namespace {

constexpr float kSmallestNormal = 0x1p-126f;

PTX_INLINE bool is_tiny(float value) { return magnitude(value) < kSmallestNormal; }

}  // namespace

PTX_ROUTINE(float, rcp_approx)(float a) { return scaled(rough_reciprocal(mantissa(a)), -exponent(a)); }

PTX_ROUTINE(float, sqrt_approx)(float a) {
  return rough_sqrt(a * (is_tiny(a) ? 0x1p24f : 1)) * (is_tiny(a) ? 0x1p-12f : 1);
}

PTX_ROUTINE(float, rsqrt_approx)(float a) {
  return rough_rsqrt(a * (is_tiny(a) ? 0x1p24f : 1)) * (is_tiny(a) ? 0x1p12f : 1);
}

PTX_ROUTINE(float, ex2_approx)(float a) { return __builtin_exp2f(a); }
PTX_ROUTINE(float, lg2_approx)(float a) { return __builtin_log2f(a); }

// As on NVIDIA, a divisor above 2^126 has a reciprocal of zero.
PTX_ROUTINE(float, div_approx)(float a, float b) {
  float scale = is_tiny(b) ? 0x1p24f : 1;
  return a * scale * rough_reciprocal(b * scale);
}

PTX_ROUTINE(float, div_full)(float a, float b) {
  return scaled(mantissa(a) * rough_reciprocal(mantissa(b)), exponent(a) - exponent(b));
}

PTX_ROUTINE(float, tanh_approx)(float a) {
  constexpr float kTwiceLog2E = 2.88539008f;
  float far = 1 - 2 * rough_reciprocal(rough_exp2(kTwiceLog2E * magnitude(a)) + 1);
  // Near zero that difference cancels, and the series takes over.
  float near = a * fused(a * a, -1.f / 3, 1.f);
  return magnitude(a) < 0x1p-4f ? (is_tiny(a) ? a : near) : __builtin_copysignf(far, a);
}
