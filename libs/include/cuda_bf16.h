/* __nv_bfloat16 and __nv_bfloat162, on host and device. C sees only the raw storage types. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"
#include "vector_functions.h"

typedef struct __align__(2) {
  unsigned short x;
} __nv_bfloat16_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus
#define __CUDA_BF16_TYPES_EXIST__

#include "scalepy/float16_primitives.h"

#define _Single __nv_bfloat16
#define _Pair __nv_bfloat162
#define _SingleRaw __nv_bfloat16_raw
#define _PairRaw __nv_bfloat162_raw
#define _Other __half
#define _Ops __scalepy::bfloat16_primitives
#define _NAME(before, after) before##bfloat16##after
#define _PTX_TYPE ".bf16"
#define _NATIVE_ATOMICS __SCALEPY_DECLARED_FROM(900)
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define _CONVERSIONS 0
#else
#define _CONVERSIONS 1
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define _OPERATORS 0
#else
#define _OPERATORS 1
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define _PAIR_OPERATORS 0
#else
#define _PAIR_OPERATORS 1
#endif

#include "scalepy/float16_types.h"
// The functions need the types.
#include "scalepy/float16_functions.h"

__SCALEPY_HOST_DEVICE __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
__host__ __device__ inline __half::__half(__nv_bfloat16 other) : __half(__bfloat162float(other)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
__host__ __device__ inline __nv_bfloat16::__nv_bfloat16(__half other) : __nv_bfloat16(__half2float(other)) {}
#endif

#define CUDART_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16((unsigned short)0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16((unsigned short)0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16((unsigned short)1)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16((unsigned short)0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16((unsigned short)0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16((unsigned short)0x7fff)

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#endif
#endif
