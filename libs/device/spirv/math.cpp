// What ROCm's math library leaves to AMD's instructions. OpenCL's own functions may be further out than CUDA
// allows, so these use only its correctly rounded operations. call_routines.py calls them.
#include "abi/two_over_pi.h"
#include "ptx/rounding.h"

namespace {

// A constant as the sum of two floats.
struct Pair {
  float high, low;
};
constexpr Pair split(double value) { return {float(value), float(value - float(value))}; }

constexpr double kLn2 = 0.693147180559945309, kLn10 = 2.302585092994045684;

PTX_INLINE float power_of_two(s32 power) { return bit_cast<float>(u32(power + 127) << 23); }
PTX_INLINE float within(float value, float limit) {
  return value > limit ? limit : value >= -limit ? value : -limit;
}

// e^rest * 2^whole, where |rest| is at most ln(2) / 2. A denormal result is rounded once.
PTX_INLINE float exponential(float rest, float whole) {
  float sum = 1.f / 5040;
  constexpr float kTerms[] = {1.f / 720, 1.f / 120, 1.f / 24, 1.f / 6, 0.5f, 1, 1};
#pragma unroll
  for (const float term : kTerms) sum = fused(sum, rest, term);
  const s32 half = s32(whole) >> 1;
  return sum * power_of_two(half) * power_of_two(s32(whole) - half);
}

// With x = (1 + f) * 2^e, this is ln(1 + f) * scale + e * of_two.
PTX_INLINE float logarithm(float x, Pair scale, Pair of_two) {
  constexpr u32 kSqrtHalf = 0x3f3504f3;
  const bool is_tiny = x < 0x1p-126f;
  const u32 bits = bit_cast<u32>(is_tiny ? x * 0x1p24f : x);
  const s32 power = s32(bits - kSqrtHalf) >> 23;
  const float f = bit_cast<float>(bits - (u32(power) << 23)) - 1, e = float(power - (is_tiny ? 24 : 0));
  // ln(1 + f) = 2 atanh(s), which is f and a small remainder.
  const float s = f / (2 + f), z = s * s, half_square = 0.5f * f * f;
  const float series = z * fused(z, fused(z, fused(z, 2.f / 9, 2.f / 7), 2.f / 5), 2.f / 3);
  const float remainder = fused(s, half_square + series, -half_square);
  const float small = fused(remainder, scale.high, fused(f, scale.low, e * of_two.low));
  const float result = fused(e, of_two.high, fused(f, scale.high, small));
  if (x > 0 && x < __builtin_inff()) return result;
  return x == 0 ? -__builtin_inff() : x > 0 ? x : __builtin_nanf("");
}

PTX_INLINE float binary_logarithm(float x) { return logarithm(x, split(1 / kLn2), split(1)); }

PTX_INLINE float binary_exponential(float x) {
  const float bounded = within(x, 160), whole = __builtin_rintf(bounded);
  return x != x ? x + x : exponential((bounded - whole) * float(kLn2), whole);
}

}  // namespace

SPIRV_ROUTINE(float, exp_f32)(float x) {
  const float bounded = within(x, 110), whole = __builtin_rintf(bounded * float(1 / kLn2));
  const float rest = fused(whole, -split(kLn2).low, fused(whole, -split(kLn2).high, bounded));
  return x != x ? x + x : exponential(rest, whole);
}

SPIRV_ROUTINE(float, exp2_f32)(float x) { return binary_exponential(x); }
SPIRV_ROUTINE(float, log_f32)(float x) { return logarithm(x, split(1), split(kLn2)); }
SPIRV_ROUTINE(float, log2_f32)(float x) { return binary_logarithm(x); }
SPIRV_ROUTINE(float, log10_f32)(float x) { return logarithm(x, split(1 / kLn10), split(kLn2 / kLn10)); }

SPIRV_ROUTINE(float, amdgcn_rcp_f32)(float x) { return rough_reciprocal(x); }
SPIRV_ROUTINE(float, amdgcn_rsq_f32)(float x) { return rough_rsqrt(x); }
SPIRV_ROUTINE(float, amdgcn_sqrt_f32)(float x) { return rough_sqrt(x); }
SPIRV_ROUTINE(float, amdgcn_exp2_f32)(float x) { return flushed(binary_exponential(x)); }
SPIRV_ROUTINE(float, amdgcn_log_f32)(float x) { return binary_logarithm(flushed(x)); }
SPIRV_ROUTINE(double, amdgcn_rcp_f64)(double x) { return 1 / x; }
SPIRV_ROUTINE(double, amdgcn_rsq_f64)(double x) { return 1 / __builtin_sqrt(x); }

SPIRV_ROUTINE(double, amdgcn_trig_preop_f64)(double x, u32 segment) {
  return scalepy::two_over_pi_segment(bit_cast<u64>(x) >> 52 & 0x7ff, segment);
}

// PTX's approximations with .ftz.
PTX_ROUTINE(float, rcp_flushing)(float x) { return rough_reciprocal(x); }
PTX_ROUTINE(float, sqrt_flushing)(float x) { return rough_sqrt(x); }
PTX_ROUTINE(float, rsqrt_flushing)(float x) { return rough_rsqrt(x); }
PTX_ROUTINE(float, ex2_flushing)(float x) { return flushed(binary_exponential(x)); }
PTX_ROUTINE(float, lg2_flushing)(float x) { return binary_logarithm(flushed(x)); }
