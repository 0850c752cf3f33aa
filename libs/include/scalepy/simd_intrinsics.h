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

template <class _Element> __SCALEPY_HOST_DEVICE int __saturate(int __x) {
  constexpr int __count = 1 << 8 * sizeof(_Element);
  constexpr int __least = __is_signed(_Element) ? -__count / 2 : 0;
  return __builtin_elementwise_min(__builtin_elementwise_max(__x, __least), __least + __count - 1);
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
#define __SCALEPY_SIMD(name, Element, ...) \
  __SCALEPY_SIMD_WORD(name, __SCALEPY_ELEMENTWISE(Element, __a, __b, 0, __VA_ARGS__))
#define __SCALEPY_SIMD_COMPARISON(name, Element, comparison) \
  __SCALEPY_SIMD(__vset##name, Element, __x comparison __y)  \
  __SCALEPY_SIMD(__vcmp##name, Element, -(__x comparison __y))

// What exists for both signed (s) and unsigned (u) elements, `n` to a word.
#define __SCALEPY_SIMD_OF_SIGNEDNESS(sign, n, Element)                                   \
  __SCALEPY_SIMD(__vadd##sign##s##n, Element, __scalepy::__saturate<Element>(__x + __y)) \
  __SCALEPY_SIMD(__vsub##sign##s##n, Element, __scalepy::__saturate<Element>(__x - __y)) \
  __SCALEPY_SIMD(__vabsdiff##sign##n, Element, __builtin_elementwise_abs(__x - __y))     \
  __SCALEPY_SIMD(__vavg##sign##n, Element, (__x + __y + (__x + __y >= 0)) >> 1)          \
  __SCALEPY_SIMD(__vmin##sign##n, Element, __scalepy::__least(__x, __y))                 \
  __SCALEPY_SIMD(__vmax##sign##n, Element, __scalepy::__greatest(__x, __y))              \
  __SCALEPY_SIMD_COMPARISON(lt##sign##n, Element, <)                                     \
  __SCALEPY_SIMD_COMPARISON(le##sign##n, Element, <=)                                    \
  __SCALEPY_SIMD_COMPARISON(gt##sign##n, Element, >)                                     \
  __SCALEPY_SIMD_COMPARISON(ge##sign##n, Element, >=)                                    \
  __SCALEPY_SIMD_WORD(__vsad##sign##n, __scalepy::__sum_of_##n(__vabsdiff##sign##n(__a, __b)))

#define __SCALEPY_SIMD_OF_WIDTH(n, Narrow, signs)                                                         \
  __SCALEPY_SIMD_OF_SIGNEDNESS(s, n, signed Narrow)                                                       \
  __SCALEPY_SIMD_OF_SIGNEDNESS(u, n, unsigned Narrow)                                                     \
  __SCALEPY_SIMD_WORD(__vadd##n, __scalepy::__add_elements(__a, __b, signs))                              \
  __SCALEPY_SIMD_WORD(__vsub##n, __scalepy::__subtract_elements(__a, __b, signs))                         \
  __SCALEPY_SIMD_WORD(__vhaddu##n, (__a & __b) + ((__a ^ __b) >> 1 & ~signs))                             \
  __SCALEPY_SIMD_WORD(__vsetne##n, __scalepy::__nonzero_elements(__a ^ __b, signs) >> (32 / n - 1))       \
  __SCALEPY_SIMD_WORD(__vseteq##n, __vsetne##n(__a, __b) ^ signs >> (32 / n - 1))                         \
  __SCALEPY_SIMD_WORD(__vcmpne##n,                                                                        \
                      __scalepy::__spread_signs(__scalepy::__nonzero_elements(__a ^ __b, signs), 32 / n)) \
  __SCALEPY_SIMD_WORD(__vcmpeq##n, ~__vcmpne##n(__a, __b))                                                \
  __SCALEPY_DEVICE unsigned __vneg##n(unsigned __a) { return __vsub##n(0, __a); }                         \
  __SCALEPY_DEVICE unsigned __vnegss##n(unsigned __a) { return __vsubss##n(0, __a); }                     \
  __SCALEPY_DEVICE unsigned __vabs##n(unsigned __a) { return __vabsdiffs##n(__a, 0); }                    \
  __SCALEPY_DEVICE unsigned __vabsss##n(unsigned __a) { return __vmaxs##n(__a, __vnegss##n(__a)); }
__SCALEPY_SIMD_OF_WIDTH(2, short, 0x80008000u)
__SCALEPY_SIMD_OF_WIDTH(4, char, 0x80808080u)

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
#undef __SCALEPY_SIMD
#undef __SCALEPY_SIMD_COMPARISON
#undef __SCALEPY_SIMD_OF_SIGNEDNESS
#undef __SCALEPY_SIMD_OF_WIDTH
#undef __SCALEPY_DPX_SCALAR
#undef __SCALEPY_DPX_PAIR
#undef __SCALEPY_DPX_RELU
#undef __SCALEPY_DPX
