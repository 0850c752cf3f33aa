/* The built-in vector types and dim3, with CUDA's sizes and alignments. Valid C and C++. */
#ifndef __VECTOR_TYPES_H__
#define __VECTOR_TYPES_H__

#include "host_defines.h"

/* X(name, element type, alignment of the four-element vector) */
#define __SCALEPY_VECTOR_FAMILIES(X)   \
  X(char, signed char, 4)              \
  X(uchar, unsigned char, 4)           \
  X(short, short, 8)                   \
  X(ushort, unsigned short, 8)         \
  X(int, int, 16)                      \
  X(uint, unsigned int, 16)            \
  X(long, long, 16)                    \
  X(ulong, unsigned long, 16)          \
  X(longlong, long long, 16)           \
  X(ulonglong, unsigned long long, 16) \
  X(float, float, 16)                  \
  X(double, double, 16)

/* X(name, element type, alignment): the 32-byte vectors whose name states their alignment. */
#define __SCALEPY_WIDE_VECTORS(X)           \
  X(long4_16a, long, 16)                    \
  X(long4_32a, long, 32)                    \
  X(ulong4_16a, unsigned long, 16)          \
  X(ulong4_32a, unsigned long, 32)          \
  X(longlong4_16a, long long, 16)           \
  X(longlong4_32a, long long, 32)           \
  X(ulonglong4_16a, unsigned long long, 16) \
  X(ulonglong4_32a, unsigned long long, 32) \
  X(double4_16a, double, 16)                \
  X(double4_32a, double, 32)

#define __SCALEPY_VECTOR4(name, T, alignment) \
  typedef struct __align__(alignment) name {  \
    T x, y, z, w;                             \
  } name;

#define __SCALEPY_VECTORS(name, T, alignment)                 \
  typedef struct name##1 { T x; }                             \
  name##1;                                                    \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } \
  name##2;                                                    \
  typedef struct name##3 { T x, y, z; }                       \
  name##3;                                                    \
  __SCALEPY_VECTOR4(name##4, T, alignment)

__SCALEPY_VECTOR_FAMILIES(__SCALEPY_VECTORS)
__SCALEPY_WIDE_VECTORS(__SCALEPY_VECTOR4)

#undef __SCALEPY_VECTORS
#undef __SCALEPY_VECTOR4

#if defined(__cplusplus) && __cplusplus >= 201103L
#define __SCALEPY_CONSTEXPR constexpr
#else
#define __SCALEPY_CONSTEXPR
#endif

typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  __host__
  __device__ __SCALEPY_CONSTEXPR dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
      : x(__x), y(__y), z(__z) {}
  __host__ __device__ __SCALEPY_CONSTEXPR dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
#if __cplusplus >= 201103L
  __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#else
  __host__ __device__ operator uint3() const {
    uint3 __v = {x, y, z};
    return __v;
  }
#endif
#endif
} dim3;

#undef __SCALEPY_CONSTEXPR

#endif
