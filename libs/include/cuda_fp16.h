/* __half and __half2: IEEE half precision, on host and device. C sees only the raw storage types. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)
#include <nv/target>
#endif

#include "vector_functions.h"

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__

#include "scalepy/float16_primitives.h"

#define _Single __half
#define _Pair __half2
#define _SingleRaw __half_raw
#define _PairRaw __half2_raw
#define _Other __nv_bfloat16
#define _Ops __scalepy::half_primitives
#define _NAME(before, after) before##half##after
#define _PTX_TYPE ".f16"
#define _NATIVE_ATOMICS __SCALEPY_DECLARED_FROM(700)
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define _CONVERSIONS 0
#else
#define _CONVERSIONS 1
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define _OPERATORS 0
#else
#define _OPERATORS 1
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define _PAIR_OPERATORS 0
#else
#define _PAIR_OPERATORS 1
#endif

#include "scalepy/float16_types.h"
// The functions need the types.
#include "scalepy/float16_functions.h"

__SCALEPY_HOST_DEVICE __half2 __half2half2(__half a) { return {a, a}; }

#define CUDART_ZERO_FP16 __ushort_as_half((unsigned short)0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half((unsigned short)0x8000)
#define CUDART_ONE_FP16 __ushort_as_half((unsigned short)0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half((unsigned short)1)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half((unsigned short)0x7bff)
#define CUDART_INF_FP16 __ushort_as_half((unsigned short)0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half((unsigned short)0x7fff)

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

#endif
#endif
