// Shuffles, votes, matches and reductions among the 32 lanes of a warp.
#pragma once

#include "attributes.h"

__SCALEPY_DEVICE unsigned __activemask() { return __nvvm_activemask(); }
__SCALEPY_DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }

__SCALEPY_DEVICE int __all_sync(unsigned __mask, int __vote) { return __nvvm_vote_all_sync(__mask, __vote); }
__SCALEPY_DEVICE int __any_sync(unsigned __mask, int __vote) { return __nvvm_vote_any_sync(__mask, __vote); }
__SCALEPY_DEVICE int __uni_sync(unsigned __mask, int __vote) { return __nvvm_vote_uni_sync(__mask, __vote); }
__SCALEPY_DEVICE unsigned __ballot_sync(unsigned __mask, int __vote) {
  return __nvvm_vote_ballot_sync(__mask, __vote);
}

// The forms without a mask date from before Volta. They act on the lanes that are executing together.
__SCALEPY_REPLACEABLE __SCALEPY_DEVICE int __all(int __vote) { return __all_sync(__activemask(), __vote); }
__SCALEPY_REPLACEABLE __SCALEPY_DEVICE int __any(int __vote) { return __any_sync(__activemask(), __vote); }
__SCALEPY_REPLACEABLE __SCALEPY_DEVICE unsigned __ballot(int __vote) {
  return __ballot_sync(__activemask(), __vote);
}

// X(type, its width in bits, arguments...). Narrower types reach `int` by promotion.
#define __SCALEPY_WARP_TYPES(X, ...) \
  X(int, 32, __VA_ARGS__)            \
  X(unsigned, 32, __VA_ARGS__)       \
  X(float, 32, __VA_ARGS__)          \
  X(long, 64, __VA_ARGS__)           \
  X(unsigned long, 64, __VA_ARGS__)  \
  X(long long, 64, __VA_ARGS__) X(unsigned long long, 64, __VA_ARGS__) X(double, 64, __VA_ARGS__)

namespace __scalepy {
typedef int __bits32;
typedef long __bits64;
}  // namespace __scalepy

// shfl.sync takes the lane bits that select a segment in bits 8-12 of its last operand, and the limit that a
// source lane may not pass in bits 0-4.
#define __SCALEPY_SHUFFLE_BITS(mode, limit)                                                                \
  namespace __scalepy {                                                                                    \
  __SCALEPY_DEVICE __bits32 __shuffle_##mode(unsigned __mask, __bits32 __value, int __lane, int __width) { \
    return __nvvm_shfl_sync_##mode##_i32(__mask, __value, __lane, (32u - __width) << 8 | limit);           \
  }                                                                                                        \
  __SCALEPY_DEVICE __bits64 __shuffle_##mode(unsigned __mask, __bits64 __value, int __lane, int __width) { \
    const unsigned __low = __shuffle_##mode(__mask, (__bits32)__value, __lane, __width);                   \
    const unsigned __high = __shuffle_##mode(__mask, (__bits32)(__value >> 32), __lane, __width);          \
    return (unsigned long)__high << 32 | __low;                                                            \
  }                                                                                                        \
  }
#define __SCALEPY_SHUFFLE_OF(T, bits, name, mode, Lane)                                         \
  __SCALEPY_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) {   \
    const auto __bits = __builtin_bit_cast(__scalepy::__bits##bits, __value);                   \
    return __builtin_bit_cast(T, __scalepy::__shuffle_##mode(__mask, __bits, __lane, __width)); \
  }                                                                                             \
  __SCALEPY_REPLACEABLE __SCALEPY_DEVICE T name(T __value, Lane __lane, int __width = 32) {     \
    return name##_sync(__activemask(), __value, __lane, __width);                               \
  }
#define __SCALEPY_SHUFFLE(name, mode, Lane, limit) \
  __SCALEPY_SHUFFLE_BITS(mode, limit)              \
  __SCALEPY_WARP_TYPES(__SCALEPY_SHUFFLE_OF, name, mode, Lane)
__SCALEPY_SHUFFLE(__shfl, idx, int, 31)
__SCALEPY_SHUFFLE(__shfl_up, up, unsigned, 0)
__SCALEPY_SHUFFLE(__shfl_down, down, unsigned, 31)
__SCALEPY_SHUFFLE(__shfl_xor, bfly, int, 31)

#define __SCALEPY_MATCH(T, bits, ...)                                                                     \
  __SCALEPY_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {                                \
    return __nvvm_match_any_sync_i##bits(__mask, __builtin_bit_cast(__scalepy::__bits##bits, __value));   \
  }                                                                                                       \
  __SCALEPY_DEVICE unsigned __match_all_sync(unsigned __mask, T __value, int *__all_equal) {              \
    return __nvvm_match_all_sync_i##bits##p(__mask, __builtin_bit_cast(__scalepy::__bits##bits, __value), \
                                            __all_equal);                                                 \
  }
__SCALEPY_WARP_TYPES(__SCALEPY_MATCH, )

#if __SCALEPY_DECLARED_FROM(800)
#define __SCALEPY_REDUCE(name, T, operation)                              \
  __SCALEPY_DEVICE T __reduce_##name##_sync(unsigned __mask, T __value) { \
    return __nvvm_redux_sync_##operation(__value, __mask);                \
  }
__SCALEPY_REDUCE(add, int, add)
__SCALEPY_REDUCE(min, int, min)
__SCALEPY_REDUCE(max, int, max)
__SCALEPY_REDUCE(add, unsigned, add)
__SCALEPY_REDUCE(min, unsigned, umin)
__SCALEPY_REDUCE(max, unsigned, umax)
__SCALEPY_REDUCE(and, unsigned, and)
__SCALEPY_REDUCE(or, unsigned, or)
__SCALEPY_REDUCE(xor, unsigned, xor)
#undef __SCALEPY_REDUCE
#endif

#undef __SCALEPY_WARP_TYPES
#undef __SCALEPY_SHUFFLE_BITS
#undef __SCALEPY_SHUFFLE_OF
#undef __SCALEPY_SHUFFLE
#undef __SCALEPY_MATCH
