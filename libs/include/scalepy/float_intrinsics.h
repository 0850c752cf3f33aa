// Arithmetic and conversions in a stated rounding mode, and casts between floats and their bits.
// Each is one PTX instruction, so none is ever contracted into a fused multiply-add.
#pragma once

#include "../vector_types.h"
#include "attributes.h"

#define __SCALEPY_ROUNDED_UNARY(mode, rounding, name, opcode, types, Result, to, T, from) \
  __SCALEPY_DEVICE Result name##_##mode(T __x) {                                          \
    Result __result;                                                                      \
    asm(opcode rounding types " %0, %1;" : "=" to(__result) : from(__x));                 \
    return __result;                                                                      \
  }
#define __SCALEPY_ROUNDED_BINARY(mode, rounding, name, opcode, type, T, constraint)                         \
  __SCALEPY_DEVICE T name##_##mode(T __x, T __y) {                                                          \
    T __result;                                                                                             \
    asm(opcode rounding type " %0, %1, %2;" : "=" constraint(__result) : constraint(__x), constraint(__y)); \
    return __result;                                                                                        \
  }
#define __SCALEPY_ROUNDED_FMA(mode, rounding, name, type, T, constraint) \
  __SCALEPY_DEVICE T name##_##mode(T __x, T __y, T __z) {                \
    T __result;                                                          \
    asm("fma" rounding type " %0, %1, %2, %3;"                           \
        : "=" constraint(__result)                                       \
        : constraint(__x), constraint(__y), constraint(__z));            \
    return __result;                                                     \
  }

#define __SCALEPY_ROUNDED_ARITHMETIC(mode, rounding, letter, fma, type, T, constraint)                  \
  __SCALEPY_ROUNDED_BINARY(mode, rounding, __##letter##add, "add", type, T, constraint)                 \
  __SCALEPY_ROUNDED_BINARY(mode, rounding, __##letter##sub, "sub", type, T, constraint)                 \
  __SCALEPY_ROUNDED_BINARY(mode, rounding, __##letter##mul, "mul", type, T, constraint)                 \
  __SCALEPY_ROUNDED_BINARY(mode, rounding, __##letter##div, "div", type, T, constraint)                 \
  __SCALEPY_ROUNDED_UNARY(mode, rounding, __##letter##rcp, "rcp", type, T, constraint, T, constraint)   \
  __SCALEPY_ROUNDED_UNARY(mode, rounding, __##letter##sqrt, "sqrt", type, T, constraint, T, constraint) \
  __SCALEPY_ROUNDED_FMA(mode, rounding, fma, type, T, constraint)
__SCALEPY_ROUNDING_MODES(__SCALEPY_ROUNDED_ARITHMETIC, f, __fmaf, __SCALEPY_FTZ_MODIFIER ".f32", float, "f")
__SCALEPY_ROUNDING_MODES(__SCALEPY_ROUNDED_ARITHMETIC, d, __fma, ".f64", double, "d")
// This one keeps denormals even under -ftz.
__SCALEPY_ROUNDING_MODES(__SCALEPY_ROUNDED_FMA, __fmaf_ieee, ".f32", float, "f")

#define __SCALEPY_ROUNDED_PAIRS(mode, ...)                                           \
  __SCALEPY_DEVICE float2 __fadd2_##mode(float2 __a, float2 __b) {                   \
    return {__fadd_##mode(__a.x, __b.x), __fadd_##mode(__a.y, __b.y)};               \
  }                                                                                  \
  __SCALEPY_DEVICE float2 __fmul2_##mode(float2 __a, float2 __b) {                   \
    return {__fmul_##mode(__a.x, __b.x), __fmul_##mode(__a.y, __b.y)};               \
  }                                                                                  \
  __SCALEPY_DEVICE float2 __ffma2_##mode(float2 __a, float2 __b, float2 __c) {       \
    return {__fmaf_##mode(__a.x, __b.x, __c.x), __fmaf_##mode(__a.y, __b.y, __c.y)}; \
  }
__SCALEPY_ROUNDING_MODES(__SCALEPY_ROUNDED_PAIRS, )

#define __SCALEPY_CONVERSION(name, types, ...) \
  __SCALEPY_ROUNDING_MODES(__SCALEPY_ROUNDED_UNARY, name, "cvt", types, __VA_ARGS__)
// The "i" makes PTX's rounding modifier one that rounds to an integer.
#define __SCALEPY_INTEGER_CONVERSIONS(name, type, T, constraint)                                          \
  __SCALEPY_CONVERSION(__float2##name, "i" __SCALEPY_FTZ_MODIFIER type ".f32", T, constraint, float, "f") \
  __SCALEPY_CONVERSION(__double2##name, "i" type ".f64", T, constraint, double, "d")                      \
  __SCALEPY_CONVERSION(__##name##2float, ".f32" type, float, "f", T, constraint)
__SCALEPY_INTEGER_CONVERSIONS(int, ".s32", int, "r")
__SCALEPY_INTEGER_CONVERSIONS(uint, ".u32", unsigned, "r")
__SCALEPY_INTEGER_CONVERSIONS(ll, ".s64", long long, "l")
__SCALEPY_INTEGER_CONVERSIONS(ull, ".u64", unsigned long long, "l")
__SCALEPY_CONVERSION(__ll2double, ".f64.s64", double, "d", long long, "l")
__SCALEPY_CONVERSION(__ull2double, ".f64.u64", double, "d", unsigned long long, "l")
__SCALEPY_CONVERSION(__double2float, __SCALEPY_FTZ_MODIFIER ".f32.f64", float, "f", double, "d")
__SCALEPY_DEVICE double __int2double_rn(int __x) { return __x; }
__SCALEPY_DEVICE double __uint2double_rn(unsigned __x) { return __x; }

#undef __SCALEPY_ROUNDED_UNARY
#undef __SCALEPY_ROUNDED_BINARY
#undef __SCALEPY_ROUNDED_FMA
#undef __SCALEPY_ROUNDED_ARITHMETIC
#undef __SCALEPY_ROUNDED_PAIRS
#undef __SCALEPY_CONVERSION
#undef __SCALEPY_INTEGER_CONVERSIONS

extern "C" __device__ __attribute__((const)) float __nv_frsqrt_rn(float);
__SCALEPY_DEVICE float __frsqrt_rn(float __x) { return __nv_frsqrt_rn(__x); }
__SCALEPY_DEVICE float __saturatef(float __x) { return __SCALEPY_FLOAT_BUILTIN(saturate)(__x); }

#define __SCALEPY_BIT_CAST(name, Result, T) \
  __SCALEPY_DEVICE Result name(T __x) { return __builtin_bit_cast(Result, __x); }
__SCALEPY_BIT_CAST(__float_as_int, int, float)
__SCALEPY_BIT_CAST(__float_as_uint, unsigned, float)
__SCALEPY_BIT_CAST(__int_as_float, float, int)
__SCALEPY_BIT_CAST(__uint_as_float, float, unsigned)
__SCALEPY_BIT_CAST(__double_as_longlong, long long, double)
__SCALEPY_BIT_CAST(__longlong_as_double, double, long long)
#undef __SCALEPY_BIT_CAST

__SCALEPY_DEVICE int __double2loint(double __x) { return (int)__double_as_longlong(__x); }
__SCALEPY_DEVICE int __double2hiint(double __x) { return (int)(__double_as_longlong(__x) >> 32); }
__SCALEPY_DEVICE double __hiloint2double(int __high, int __low) {
  return __longlong_as_double((unsigned long long)__high << 32 | (unsigned)__low);
}
