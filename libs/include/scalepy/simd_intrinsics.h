// SIMD intrinsics on the bytes or halves of a 32-bit word, and the DPX intrinsics for dynamic programming.
#pragma once

#include "attributes.h"

namespace __scalepy {

// Applies an operation to each element, widened to int. Its result is truncated to an element again.
template <class _Element, class _Operation>
__SCALEPY_HOST_DEVICE unsigned __each_element(unsigned __a, unsigned __b, unsigned __c,
                                              _Operation __operation) {
  constexpr unsigned __bits = 8 * sizeof(_Element);
  unsigned __result = 0;
#pragma unroll
  for (unsigned __at = 0; __at < 32; __at += __bits) {
    const unsigned __element =
        __operation((_Element)(__a >> __at), (_Element)(__b >> __at), (_Element)(__c >> __at));
    __result |= (__element & ((1u << __bits) - 1)) << __at;
  }
  return __result;
}

template <class _Value> __SCALEPY_HOST_DEVICE _Value __least(_Value __x, _Value __y) {
  return __builtin_elementwise_min(__x, __y);
}
template <class _Value> __SCALEPY_HOST_DEVICE _Value __greatest(_Value __x, _Value __y) {
  return __builtin_elementwise_max(__x, __y);
}

// Sums and differences of all elements at once. `__signs` marks each element's top bit, which is handled
// apart so that no carry crosses into the next element.
__SCALEPY_DEVICE unsigned __add_elements(unsigned __a, unsigned __b, unsigned __signs) {
  return ((__a & ~__signs) + (__b & ~__signs)) ^ ((__a ^ __b) & __signs);
}
__SCALEPY_DEVICE unsigned __subtract_elements(unsigned __a, unsigned __b, unsigned __signs) {
  return ((__a | __signs) - (__b & ~__signs)) ^ ((__a ^ ~__b) & __signs);
}

// The top bit of each element that is not zero, and those bits spread over their whole elements.
__SCALEPY_DEVICE unsigned __nonzero_elements(unsigned __a, unsigned __signs) {
  return (((__a & ~__signs) + ~__signs) | __a) & __signs;
}
__SCALEPY_DEVICE unsigned __spread_signs(unsigned __signs, int __bits) {
  return (__signs << 1) - (__signs >> (__bits - 1));
}

// The top bit of each element of `__a` that is at least that of `__b`, as unsigned numbers.
__SCALEPY_DEVICE unsigned __at_least(unsigned __a, unsigned __b, unsigned __signs) {
  const unsigned __by_low_bits = (__a | __signs) - (__b & ~__signs);
  return ((__a & ~__b) | (~(__a ^ __b) & __by_low_bits)) & __signs;
}
__SCALEPY_DEVICE unsigned __choose_bits(unsigned __mask, unsigned __a, unsigned __b) {
  return (__a & __mask) | (__b & ~__mask);
}

// A signed sum or difference of `__a` and another, at the limit of `__a`'s sign where `__overflows` has its
// top bit set.
__SCALEPY_DEVICE unsigned __saturate_elements(unsigned __result, unsigned __a, unsigned __overflows,
                                              unsigned __signs, int __bits) {
  const unsigned __limits = ~__signs + ((__a & __signs) >> (__bits - 1));
  return __choose_bits(__spread_signs(__overflows & __signs, __bits), __limits, __result);
}

__SCALEPY_DEVICE unsigned __sum_of_2(unsigned __a) { return (__a & 0xffff) + (__a >> 16); }
__SCALEPY_DEVICE unsigned __sum_of_4(unsigned __a) {
  return __sum_of_2((__a & 0x00ff00ff) + (__a >> 8 & 0x00ff00ff));
}

}  // namespace __scalepy

#define __SCALEPY_ELEMENTWISE(Element, a, b, c, ...)                          \
  __scalepy::__each_element<Element>(a, b, c, [](int __x, int __y, int __z) { \
    (void)__z;                                                                \
    return __VA_ARGS__;                                                       \
  })
#define __SCALEPY_SIMD_WORD(name, ...) \
  __SCALEPY_DEVICE unsigned name(unsigned __a, unsigned __b) { return __VA_ARGS__; }

// What exists for both signed (s) and unsigned (u) elements, `n` to a word. Flipping the bits of `flip` puts
// them in the order of unsigned ones.
#define __SCALEPY_SIMD_OF_SIGNEDNESS(sign, n, signs, flip)                                                  \
  __SCALEPY_SIMD_WORD(__vsetge##sign##n,                                                                    \
                      __scalepy::__at_least(__a ^ flip, __b ^ flip, signs) >> (32 / n - 1))                 \
  __SCALEPY_SIMD_WORD(__vsetle##sign##n, __vsetge##sign##n(__b, __a))                                       \
  __SCALEPY_SIMD_WORD(__vsetlt##sign##n, __vsetge##sign##n(__a, __b) ^ signs >> (32 / n - 1))               \
  __SCALEPY_SIMD_WORD(__vsetgt##sign##n, __vsetlt##sign##n(__b, __a))                                       \
  __SCALEPY_SIMD_WORD(__vcmpge##sign##n, __scalepy::__spread_signs(                                         \
                                             __scalepy::__at_least(__a ^ flip, __b ^ flip, signs), 32 / n)) \
  __SCALEPY_SIMD_WORD(__vcmple##sign##n, __vcmpge##sign##n(__b, __a))                                       \
  __SCALEPY_SIMD_WORD(__vcmplt##sign##n, ~__vcmpge##sign##n(__a, __b))                                      \
  __SCALEPY_SIMD_WORD(__vcmpgt##sign##n, ~__vcmpge##sign##n(__b, __a))                                      \
  __SCALEPY_SIMD_WORD(__vmin##sign##n, __scalepy::__choose_bits(__vcmpge##sign##n(__a, __b), __b, __a))     \
  __SCALEPY_SIMD_WORD(__vmax##sign##n, __scalepy::__choose_bits(__vcmpge##sign##n(__a, __b), __a, __b))     \
  __SCALEPY_SIMD_WORD(__vabsdiff##sign##n,                                                                  \
                      (__vmax##sign##n(__a, __b) ^ flip) - (__vmin##sign##n(__a, __b) ^ flip))              \
  __SCALEPY_SIMD_WORD(__vsad##sign##n, __scalepy::__sum_of_##n(__vabsdiff##sign##n(__a, __b)))

#define __SCALEPY_SIMD_OF_WIDTH(n, signs)                                                                    \
  __SCALEPY_SIMD_OF_SIGNEDNESS(s, n, signs, signs)                                                           \
  __SCALEPY_SIMD_OF_SIGNEDNESS(u, n, signs, 0u)                                                              \
  __SCALEPY_SIMD_WORD(__vadd##n, __scalepy::__add_elements(__a, __b, signs))                                 \
  __SCALEPY_SIMD_WORD(__vsub##n, __scalepy::__subtract_elements(__a, __b, signs))                            \
  __SCALEPY_SIMD_WORD(__vhaddu##n, (__a & __b) + ((__a ^ __b) >> 1 & ~signs))                                \
  __SCALEPY_SIMD_WORD(__vavgu##n, (__a | __b) - ((__a ^ __b) >> 1 & ~signs))                                 \
  __SCALEPY_SIMD_WORD(__vaddus##n, __vminu##n(__a, ~__b) + __b)                                              \
  __SCALEPY_SIMD_WORD(__vsubus##n, __vmaxu##n(__a, __b) - __b)                                               \
  __SCALEPY_SIMD_WORD(                                                                                       \
      __vaddss##n, __scalepy::__saturate_elements(                                                           \
                       __vadd##n(__a, __b), __a, ~(__a ^ __b) & (__a ^ __vadd##n(__a, __b)), signs, 32 / n)) \
  __SCALEPY_SIMD_WORD(                                                                                       \
      __vsubss##n, __scalepy::__saturate_elements(__vsub##n(__a, __b), __a,                                  \
                                                  (__a ^ __b) & (__a ^ __vsub##n(__a, __b)), signs, 32 / n)) \
  __SCALEPY_DEVICE unsigned __vavgs##n(unsigned __a, unsigned __b) {                                         \
    const unsigned __floor = __vhaddu##n(__a ^ signs, __b ^ signs);                                          \
    return (__floor + ((__floor & signs) >> (32 / n - 1) & (__a ^ __b))) ^ signs;                            \
  }                                                                                                          \
  __SCALEPY_SIMD_WORD(__vsetne##n, __scalepy::__nonzero_elements(__a ^ __b, signs) >> (32 / n - 1))          \
  __SCALEPY_SIMD_WORD(__vseteq##n, __vsetne##n(__a, __b) ^ signs >> (32 / n - 1))                            \
  __SCALEPY_SIMD_WORD(__vcmpne##n,                                                                           \
                      __scalepy::__spread_signs(__scalepy::__nonzero_elements(__a ^ __b, signs), 32 / n))    \
  __SCALEPY_SIMD_WORD(__vcmpeq##n, ~__vcmpne##n(__a, __b))                                                   \
  __SCALEPY_DEVICE unsigned __vneg##n(unsigned __a) { return __vsub##n(0, __a); }                            \
  __SCALEPY_DEVICE unsigned __vnegss##n(unsigned __a) { return __vsubss##n(0, __a); }                        \
  __SCALEPY_DEVICE unsigned __vabs##n(unsigned __a) { return __vabsdiffs##n(__a, 0); }                       \
  __SCALEPY_DEVICE unsigned __vabsss##n(unsigned __a) { return __vmaxs##n(__a, __vnegss##n(__a)); }
__SCALEPY_SIMD_OF_WIDTH(2, 0x80008000u)
__SCALEPY_SIMD_OF_WIDTH(4, 0x80808080u)

// DPX: `name` is min or max, and `wins` is true where the first operand is the result.
#define __SCALEPY_DPX_SCALAR(name, choose, wins, type, T)                     \
  __SCALEPY_HOST_DEVICE T __vi##name##3_##type(T __a, T __b, T __c) {         \
    return __scalepy::choose(__scalepy::choose(__a, __b), __c);               \
  }                                                                           \
  __SCALEPY_HOST_DEVICE T __viadd##name##_##type(T __a, T __b, T __c) {       \
    return __scalepy::choose((T)((unsigned)__a + (unsigned)__b), __c);        \
  }                                                                           \
  __SCALEPY_HOST_DEVICE T __vib##name##_##type(T __a, T __b, bool *__first) { \
    *__first = __a wins __b;                                                  \
    return __scalepy::choose(__a, __b);                                       \
  }
#define __SCALEPY_DPX_PAIR(name, choose, wins, type, Element)                                                \
  __SCALEPY_HOST_DEVICE unsigned __vi##name##3_##type(unsigned __a, unsigned __b, unsigned __c) {            \
    return __SCALEPY_ELEMENTWISE(Element, __a, __b, __c, __vi##name##3_s32(__x, __y, __z));                  \
  }                                                                                                          \
  __SCALEPY_HOST_DEVICE unsigned __viadd##name##_##type(unsigned __a, unsigned __b, unsigned __c) {          \
    return __SCALEPY_ELEMENTWISE(Element, __a, __b, __c, __scalepy::choose<int>((Element)(__x + __y), __z)); \
  }                                                                                                          \
  __SCALEPY_HOST_DEVICE unsigned __vib##name##_##type(unsigned __a, unsigned __b, bool *__first_high,        \
                                                      bool *__first_low) {                                   \
    *__first_high = (Element)(__a >> 16) wins(Element)(__b >> 16);                                           \
    *__first_low = (Element)__a wins(Element) __b;                                                           \
    return __vi##name##3_##type(__a, __b, __b);                                                              \
  }
#define __SCALEPY_DPX_RELU(name, type, T)                                      \
  __SCALEPY_HOST_DEVICE T __vi##name##3_##type##_relu(T __a, T __b, T __c) {   \
    return __vimax3_##type(__vi##name##3_##type(__a, __b, __c), 0, 0);         \
  }                                                                            \
  __SCALEPY_HOST_DEVICE T __viadd##name##_##type##_relu(T __a, T __b, T __c) { \
    return __vimax3_##type(__viadd##name##_##type(__a, __b, __c), 0, 0);       \
  }                                                                            \
  __SCALEPY_HOST_DEVICE T __vi##name##_##type##_relu(T __a, T __b) {           \
    return __vi##name##3_##type##_relu(__a, __b, __b);                         \
  }
#define __SCALEPY_DPX(name, choose, wins)                       \
  __SCALEPY_DPX_SCALAR(name, choose, wins, s32, int)            \
  __SCALEPY_DPX_SCALAR(name, choose, wins, u32, unsigned)       \
  __SCALEPY_DPX_PAIR(name, choose, wins, s16x2, short)          \
  __SCALEPY_DPX_PAIR(name, choose, wins, u16x2, unsigned short) \
  __SCALEPY_DPX_RELU(name, s32, int)                            \
  __SCALEPY_DPX_RELU(name, s16x2, unsigned)
__SCALEPY_DPX(max, __greatest, >=)
__SCALEPY_DPX(min, __least, <=)

#undef __SCALEPY_ELEMENTWISE
#undef __SCALEPY_SIMD_WORD
#undef __SCALEPY_SIMD_OF_SIGNEDNESS
#undef __SCALEPY_SIMD_OF_WIDTH
#undef __SCALEPY_DPX_SCALAR
#undef __SCALEPY_DPX_PAIR
#undef __SCALEPY_DPX_RELU
#undef __SCALEPY_DPX
