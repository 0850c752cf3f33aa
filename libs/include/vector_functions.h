/* make_int2() and the other constructors of the built-in vector types. Valid C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __SCALEPY_MAKE(name, parameters, ...)                         \
  static __inline__ __host__ __device__ name make_##name parameters { \
    name __v = {__VA_ARGS__};                                         \
    return __v;                                                       \
  }
#define __SCALEPY_MAKE4(name, T, alignment) \
  __SCALEPY_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
#define __SCALEPY_MAKE_FAMILY(name, T, alignment)               \
  __SCALEPY_MAKE(name##1, (T __x), __x)                         \
  __SCALEPY_MAKE(name##2, (T __x, T __y), __x, __y)             \
  __SCALEPY_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __SCALEPY_MAKE4(name##4, T, alignment)

__SCALEPY_VECTOR_FAMILIES(__SCALEPY_MAKE_FAMILY)
__SCALEPY_WIDE_VECTORS(__SCALEPY_MAKE4)

#undef __SCALEPY_MAKE_FAMILY
#undef __SCALEPY_MAKE4
#undef __SCALEPY_MAKE

#endif
