// The 8-bit float formats E4M3, E5M2 and E8M0: storage types and conversions, on host and device.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "device_types.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
typedef enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE } __nv_saturation_t;
typedef enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 } __nv_fp8_interpretation_t;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__

namespace __scalepy {

// E4M3 has no infinity: its top exponent holds numbers, but for the one NaN.
typedef float_format<unsigned char, 4, 3> e4m3_format;
typedef float_format<unsigned char, 5, 2> e5m2_format;

template <class From>
__SCALEPY_HOST_DEVICE __nv_fp8_storage_t to_fp8(typename From::bits from, __nv_saturation_t saturation,
                                                __nv_fp8_interpretation_t format) {
  const unsigned long long magnitude = from & (From::sign - 1);
  if (magnitude > From::infinity) return format == __NV_E4M3 ? 0x7f : 0x7e | 1;
  const unsigned long long greatest = format == __NV_E4M3 ? 0x7e : 0x7b;
  unsigned long long code = format == __NV_E4M3
                                ? recode_magnitude<e4m3_format, From>(magnitude, false, rounding::rn)
                                : recode_magnitude<e5m2_format, From>(magnitude, false, rounding::rn);
  if (code > greatest) code = greatest + (saturation == __NV_NOSAT);
  return static_cast<__nv_fp8_storage_t>(from & From::sign ? code | 0x80 : code);
}

// E8M0 is an exponent alone: 2^(code - 127), and NaN at 255. The sign is dropped.
template <class From>
__SCALEPY_HOST_DEVICE __nv_fp8_storage_t to_e8m0(typename From::bits from, __nv_saturation_t saturation,
                                                 cudaRoundMode mode) {
  const unsigned long long magnitude = from & (From::sign - 1);
  if (magnitude > From::infinity) return 0xff;
  // In a format with a ninth exponent bit, and so a bias of 255, the least code is a normal number.
  const unsigned long long field = recode_magnitude<float_format<unsigned short, 9, 0>, From>(
      magnitude, false, mode == cudaRoundPosInf ? rounding::ru : rounding::rz);
  const unsigned long long code = field > 128 ? field - 128 : 0;
  return static_cast<__nv_fp8_storage_t>(code > 0xfe ? 0xfe + (saturation == __NV_NOSAT) : code);
}

__SCALEPY_HOST_DEVICE __nv_fp8x2_storage_t pack_bytes(__nv_fp8_storage_t first, __nv_fp8_storage_t second) {
  return static_cast<__nv_fp8x2_storage_t>(first | second << 8);
}

}  // namespace __scalepy

__SCALEPY_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 from, __nv_saturation_t saturation,
                                                                    __nv_fp8_interpretation_t format) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 890
  if (saturation == __NV_SATFINITE) {
    __nv_fp8x2_storage_t to;
    if (format == __NV_E4M3)
      asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(to) : "f"(from.x), "f"(from.y));
    else
      asm("cvt.rn.satfinite.e5m2x2.f32 %0, %2, %1;" : "=h"(to) : "f"(from.x), "f"(from.y));
    return to;
  }
#endif
  const uint2 bits = __scalepy::bit_cast<uint2>(from);
  return __scalepy::pack_bytes(__scalepy::to_fp8<__scalepy::binary32>(bits.x, saturation, format),
                               __scalepy::to_fp8<__scalepy::binary32>(bits.y, saturation, format));
}

// Defines a conversion of one value, and that of a pair from it.
#define __SCALEPY_TO_FP8(name, T, Option, ...)                                                   \
  __SCALEPY_HOST_DEVICE __nv_fp8_storage_t __nv_cvt_##name(T from, __nv_saturation_t saturation, \
                                                           Option option) {                      \
    return __VA_ARGS__;                                                                          \
  }
#define __SCALEPY_TO_FP8X2(name, T, Option, of_one)                                                \
  __SCALEPY_HOST_DEVICE __nv_fp8x2_storage_t __nv_cvt_##name(T from, __nv_saturation_t saturation, \
                                                             Option option) {                      \
    return __scalepy::pack_bytes(__nv_cvt_##of_one({from.x}, saturation, option),                  \
                                 __nv_cvt_##of_one({from.y}, saturation, option));                 \
  }
#pragma GCC diagnostic push
#ifdef __clang__
#pragma clang diagnostic ignored "-Wbraced-scalar-init"
#endif
__SCALEPY_TO_FP8(float_to_fp8, float, __nv_fp8_interpretation_t,
                 static_cast<__nv_fp8_storage_t>(__nv_cvt_float2_to_fp8x2({from, 0}, saturation, option)))
__SCALEPY_TO_FP8(halfraw_to_fp8, __half_raw, __nv_fp8_interpretation_t,
                 __nv_cvt_float_to_fp8(__half2float(from), saturation, option))
__SCALEPY_TO_FP8(bfloat16raw_to_fp8, __nv_bfloat16_raw, __nv_fp8_interpretation_t,
                 __nv_cvt_float_to_fp8(__bfloat162float(from), saturation, option))
__SCALEPY_TO_FP8(double_to_fp8, double, __nv_fp8_interpretation_t,
                 __scalepy::to_fp8<__scalepy::binary64>(__scalepy::bit_cast<unsigned long long>(from),
                                                        saturation, option))
__SCALEPY_TO_FP8(float_to_e8m0, float, cudaRoundMode,
                 __scalepy::to_e8m0<__scalepy::binary32>(__scalepy::bit_cast<unsigned>(from), saturation,
                                                         option))
__SCALEPY_TO_FP8(double_to_e8m0, double, cudaRoundMode,
                 __scalepy::to_e8m0<__scalepy::binary64>(__scalepy::bit_cast<unsigned long long>(from),
                                                         saturation, option))
__SCALEPY_TO_FP8(bfloat16raw_to_e8m0, __nv_bfloat16_raw, cudaRoundMode,
                 __scalepy::to_e8m0<__scalepy::brain16>(from.x, saturation, option))
__SCALEPY_TO_FP8X2(double2_to_fp8x2, double2, __nv_fp8_interpretation_t, double_to_fp8)
__SCALEPY_TO_FP8X2(halfraw2_to_fp8x2, __half2_raw, __nv_fp8_interpretation_t, halfraw_to_fp8)
__SCALEPY_TO_FP8X2(bfloat16raw2_to_fp8x2, __nv_bfloat162_raw, __nv_fp8_interpretation_t, bfloat16raw_to_fp8)
__SCALEPY_TO_FP8X2(float2_to_e8m0x2, float2, cudaRoundMode, float_to_e8m0)
__SCALEPY_TO_FP8X2(double2_to_e8m0x2, double2, cudaRoundMode, double_to_e8m0)
__SCALEPY_TO_FP8X2(bfloat162raw_to_e8m0x2, __nv_bfloat162_raw, cudaRoundMode, bfloat16raw_to_e8m0)
#pragma GCC diagnostic pop
#undef __SCALEPY_TO_FP8
#undef __SCALEPY_TO_FP8X2

__SCALEPY_HOST_DEVICE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t from,
                                                         __nv_fp8_interpretation_t format) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 890
  if (format == __NV_E4M3) {
    unsigned to;
    asm("cvt.rn.f16x2.e4m3x2 %0, %1;" : "=r"(to) : "h"(__nv_fp8x2_storage_t{from}));
    return {__scalepy::low(to)};
  }
#endif
  const unsigned magnitude = from & 0x7fu;
  if (magnitude > (format == __NV_E4M3 ? 0x7eu : 0x7cu)) return {0x7fff};
  if (format == __NV_E5M2) return {__scalepy::pack_bytes(0, from)};
  // With its fields in a half's places, the number is too small by the difference of the biases, 2^8.
  const unsigned short shifted = static_cast<unsigned short>((from & 0x80u) << 8 | magnitude << 7);
  return __hmul_rn(__ushort_as_half(shifted), __ushort_as_half(0x5c00));
}
__SCALEPY_HOST_DEVICE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t from,
                                                             __nv_fp8_interpretation_t format) {
  const uchar2 bytes = __scalepy::bit_cast<uchar2>(from);
  return {__nv_cvt_fp8_to_halfraw(bytes.x, format).x, __nv_cvt_fp8_to_halfraw(bytes.y, format).x};
}
__SCALEPY_HOST_DEVICE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t from) {
  return {static_cast<unsigned short>(from == 0xff ? 0x7fff : from == 0 ? 0x40 : from << 7)};
}
__SCALEPY_HOST_DEVICE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t from) {
  const uchar2 bytes = __scalepy::bit_cast<uchar2>(from);
  return {__nv_cvt_e8m0_to_bf16raw(bytes.x).x, __nv_cvt_e8m0_to_bf16raw(bytes.y).x};
}

#include "scalepy/fp8_types.h"

#endif
#endif
