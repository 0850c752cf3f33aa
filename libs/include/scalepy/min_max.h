// The global min() and max(), on host and device, with CUDA's rules for operands of mixed types.
#pragma once

#include "attributes.h"

#define __SCALEPY_INTEGER_EXTREMES(least, greatest, Result, Left, Right)             \
  __SCALEPY_REPLACEABLE __SCALEPY_HOST_DEVICE Result least(Left __a, Right __b) {    \
    return __builtin_elementwise_min((Result)__a, (Result)__b);                      \
  }                                                                                  \
  __SCALEPY_REPLACEABLE __SCALEPY_HOST_DEVICE Result greatest(Left __a, Right __b) { \
    return __builtin_elementwise_max((Result)__a, (Result)__b);                      \
  }
#define __SCALEPY_EXTREMES_OF_WIDTH(T)                                     \
  __SCALEPY_INTEGER_EXTREMES(min, max, T, T, T)                            \
  __SCALEPY_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, unsigned T) \
  __SCALEPY_INTEGER_EXTREMES(min, max, unsigned T, T, unsigned T)          \
  __SCALEPY_INTEGER_EXTREMES(min, max, unsigned T, unsigned T, T)
__SCALEPY_EXTREMES_OF_WIDTH(int)
__SCALEPY_EXTREMES_OF_WIDTH(long)
__SCALEPY_EXTREMES_OF_WIDTH(long long)
__SCALEPY_INTEGER_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
__SCALEPY_INTEGER_EXTREMES(llmin, llmax, long long, long long, long long)
__SCALEPY_INTEGER_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)

#define __SCALEPY_FLOAT_EXTREMES(Result, Left, Right)                           \
  __SCALEPY_REPLACEABLE __SCALEPY_HOST_DEVICE Result min(Left __a, Right __b) { \
    return fmin((Result)__a, (Result)__b);                                      \
  }                                                                             \
  __SCALEPY_REPLACEABLE __SCALEPY_HOST_DEVICE Result max(Left __a, Right __b) { \
    return fmax((Result)__a, (Result)__b);                                      \
  }
__SCALEPY_FLOAT_EXTREMES(float, float, float)
__SCALEPY_FLOAT_EXTREMES(double, double, double)
__SCALEPY_FLOAT_EXTREMES(double, float, double)
__SCALEPY_FLOAT_EXTREMES(double, double, float)

#undef __SCALEPY_INTEGER_EXTREMES
#undef __SCALEPY_EXTREMES_OF_WIDTH
#undef __SCALEPY_FLOAT_EXTREMES
