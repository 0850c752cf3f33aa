// Bit manipulation, wide and narrow multiplication, averages and dot products.
#pragma once

#include "../vector_types.h"
#include "attributes.h"

__SCALEPY_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__SCALEPY_DEVICE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__SCALEPY_DEVICE int __clz(int __x) { return __builtin_clzg((unsigned)__x, 32); }
__SCALEPY_DEVICE int __clzll(long long __x) { return __builtin_clzg((unsigned long long)__x, 64); }
__SCALEPY_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__SCALEPY_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__SCALEPY_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__SCALEPY_DEVICE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__SCALEPY_HOST_DEVICE unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__SCALEPY_HOST_DEVICE unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__SCALEPY_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long __x) {
  return __builtin_bswap64(__x);
}

// Unlike prmt, it ignores the bit of each selector that would replicate a sign.
__SCALEPY_DEVICE unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __selectors) {
  return __nvvm_prmt(__x, __y, __selectors & 0x7777);
}

__SCALEPY_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  unsigned __position;
  asm("fns.b32 %0, %1, %2, %3;" : "=r"(__position) : "r"(__mask), "r"(__base), "r"(__offset));
  return __position;
}

__SCALEPY_DEVICE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__SCALEPY_DEVICE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__SCALEPY_DEVICE unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__SCALEPY_DEVICE unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__SCALEPY_DEVICE int __mul24(int __x, int __y) { return __nvvm_mul24_i(__x, __y); }
__SCALEPY_DEVICE unsigned __umul24(unsigned __x, unsigned __y) { return __nvvm_mul24_ui(__x, __y); }
__SCALEPY_DEVICE int __mulhi(int __x, int __y) { return __nvvm_mulhi_i(__x, __y); }
__SCALEPY_DEVICE unsigned __umulhi(unsigned __x, unsigned __y) { return __nvvm_mulhi_ui(__x, __y); }
__SCALEPY_DEVICE long long __mul64hi(long long __x, long long __y) { return __nvvm_mulhi_ll(__x, __y); }
__SCALEPY_DEVICE unsigned long long __umul64hi(unsigned long long __x, unsigned long long __y) {
  return __nvvm_mulhi_ull(__x, __y);
}

__SCALEPY_DEVICE unsigned __sad(int __x, int __y, unsigned __sum) { return __nvvm_sad_i(__x, __y, __sum); }
__SCALEPY_DEVICE unsigned __usad(unsigned __x, unsigned __y, unsigned __sum) {
  return __nvvm_sad_ui(__x, __y, __sum);
}

// (x + y) >> 1 and (x + y + 1) >> 1 without overflow. A negative sum rounds down, not towards zero.
#define __SCALEPY_AVERAGES(down, up, T)                                              \
  __SCALEPY_DEVICE T down(T __x, T __y) { return (__x & __y) + ((__x ^ __y) >> 1); } \
  __SCALEPY_DEVICE T up(T __x, T __y) { return (__x | __y) - ((__x ^ __y) >> 1); }
__SCALEPY_AVERAGES(__hadd, __rhadd, int)
__SCALEPY_AVERAGES(__uhadd, __urhadd, unsigned)
#undef __SCALEPY_AVERAGES

#define __SCALEPY_DOT_PRODUCT(name, instruction, T, Left, Right)                           \
  __SCALEPY_DEVICE T name(T __a, T __b, T __sum) {                                         \
    T __result;                                                                            \
    asm(instruction " %0, %1, %2, %3;" : "=r"(__result) : "r"(__a), "r"(__b), "r"(__sum)); \
    return __result;                                                                       \
  }                                                                                        \
  __SCALEPY_DEVICE T name(Left __a, Right __b, T __sum) {                                  \
    return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __sum);            \
  }
__SCALEPY_DOT_PRODUCT(__dp4a, "dp4a.s32.s32", int, char4, char4)
__SCALEPY_DOT_PRODUCT(__dp4a, "dp4a.u32.u32", unsigned, uchar4, uchar4)
__SCALEPY_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.s32.s32", int, short2, char4)
__SCALEPY_DOT_PRODUCT(__dp2a_lo, "dp2a.lo.u32.u32", unsigned, ushort2, uchar4)
__SCALEPY_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.s32.s32", int, short2, char4)
__SCALEPY_DOT_PRODUCT(__dp2a_hi, "dp2a.hi.u32.u32", unsigned, ushort2, uchar4)
#undef __SCALEPY_DOT_PRODUCT
