// Loads and stores with a cache hint, and questions about a pointer's address space.
#pragma once

#include <stddef.h>

#include "../vector_types.h"
#include "attributes.h"

namespace __scalepy {

// A value is moved as the unsigned type of its size, so each hint needs one instruction for each size.
template <int _Size> struct __word_of_size;
template <> struct __word_of_size<1> {
  typedef unsigned char __type;
};
template <> struct __word_of_size<2> {
  typedef unsigned short __type;
};
template <> struct __word_of_size<4> {
  typedef unsigned __type;
};
template <> struct __word_of_size<8> {
  typedef unsigned long long __type;
};
template <> struct __word_of_size<16> {
  typedef unsigned __type __attribute__((ext_vector_type(4)));
};
template <class _Value> using __word = typename __word_of_size<sizeof(_Value)>::__type;
typedef __word_of_size<16>::__type __quad;

// __builtin_bit_cast would refuse __half2, which is not trivially copyable.
template <class _Value> __SCALEPY_DEVICE __word<_Value> __to_word(const _Value &__value) {
  __word<_Value> __bits;
  __builtin_memcpy(&__bits, (const void *)&__value, sizeof __bits);
  return __bits;
}
template <class _Value> __SCALEPY_DEVICE _Value __value_of(__word<_Value> __bits) {
  alignas(_Value) unsigned char __bytes[sizeof __bits];
  __builtin_memcpy(__bytes, &__bits, sizeof __bits);
  return *(_Value *)__bytes;
}

__SCALEPY_DEVICE unsigned char __ldg_word(const unsigned char *__from) { return __nvvm_ldg_uc(__from); }
__SCALEPY_DEVICE unsigned short __ldg_word(const unsigned short *__from) { return __nvvm_ldg_us(__from); }
__SCALEPY_DEVICE unsigned __ldg_word(const unsigned *__from) { return __nvvm_ldg_ui(__from); }
__SCALEPY_DEVICE unsigned long long __ldg_word(const unsigned long long *__from) {
  return __nvvm_ldg_ull(__from);
}
__SCALEPY_DEVICE __quad __ldg_word(const __quad *__from) { return __nvvm_ldg_ui4(__from); }

// PTX has no 8-bit registers: a byte travels in a wider one.
#define __SCALEPY_LOAD_SCALAR(hint, T, Register, type, constraint)                                         \
  __SCALEPY_DEVICE T __ld##hint##_word(const T *__from) {                                                  \
    Register __value;                                                                                      \
    asm volatile("ld.global." #hint type " %0, [%1];" : "=" constraint(__value) : "l"(__from) : "memory"); \
    return (T)__value;                                                                                     \
  }
#define __SCALEPY_STORE_SCALAR(hint, T, Register, type, constraint)                              \
  __SCALEPY_DEVICE void __st##hint##_word(T *__to, T __value) {                                  \
    asm volatile("st.global." #hint type " [%0], %1;" ::"l"(__to), constraint((Register)__value) \
                 : "memory");                                                                    \
  }
#define __SCALEPY_SCALAR_WORDS(X, hint)                \
  X(hint, unsigned char, unsigned, ".u8", "r")         \
  X(hint, unsigned short, unsigned short, ".u16", "h") \
  X(hint, unsigned, unsigned, ".u32", "r")             \
  X(hint, unsigned long long, unsigned long long, ".u64", "l")

#define __SCALEPY_LOAD_WORDS(hint)                                    \
  __SCALEPY_SCALAR_WORDS(__SCALEPY_LOAD_SCALAR, hint)                 \
  __SCALEPY_DEVICE __quad __ld##hint##_word(const __quad *__from) {   \
    unsigned __x, __y, __z, __w;                                      \
    asm volatile("ld.global." #hint ".v4.u32 {%0, %1, %2, %3}, [%4];" \
                 : "=r"(__x), "=r"(__y), "=r"(__z), "=r"(__w)         \
                 : "l"(__from)                                        \
                 : "memory");                                         \
    return __quad{__x, __y, __z, __w};                                \
  }
#define __SCALEPY_STORE_WORDS(hint)                                                                \
  __SCALEPY_SCALAR_WORDS(__SCALEPY_STORE_SCALAR, hint)                                             \
  __SCALEPY_DEVICE void __st##hint##_word(__quad *__to, __quad __value) {                          \
    asm volatile("st.global." #hint ".v4.u32 [%0], {%1, %2, %3, %4};" ::"l"(__to), "r"(__value.x), \
                 "r"(__value.y), "r"(__value.z), "r"(__value.w)                                    \
                 : "memory");                                                                      \
  }
__SCALEPY_LOAD_WORDS(ca)
__SCALEPY_LOAD_WORDS(cg)
__SCALEPY_LOAD_WORDS(cs)
__SCALEPY_LOAD_WORDS(lu)
__SCALEPY_LOAD_WORDS(cv)
__SCALEPY_STORE_WORDS(wb)
__SCALEPY_STORE_WORDS(cg)
__SCALEPY_STORE_WORDS(cs)
__SCALEPY_STORE_WORDS(wt)
#undef __SCALEPY_LOAD_SCALAR
#undef __SCALEPY_STORE_SCALAR
#undef __SCALEPY_SCALAR_WORDS
#undef __SCALEPY_LOAD_WORDS
#undef __SCALEPY_STORE_WORDS

}  // namespace __scalepy

// Overloads and not one template, because programs add a template of their own for other types.
#define __SCALEPY_HINTED_LOAD(name, T)                                                             \
  __SCALEPY_DEVICE T name(const T *__from) {                                                       \
    return __scalepy::__value_of<T>(__scalepy::name##_word((const __scalepy::__word<T> *)__from)); \
  }
#define __SCALEPY_HINTED_STORE(name, T)                                                  \
  __SCALEPY_DEVICE void name(T *__to, T __value) {                                       \
    __scalepy::name##_word((__scalepy::__word<T> *)__to, __scalepy::__to_word(__value)); \
  }
#define __SCALEPY_HINTED_ACCESSES(T) \
  __SCALEPY_HINTED_LOAD(__ldg, T)    \
  __SCALEPY_HINTED_LOAD(__ldca, T)   \
  __SCALEPY_HINTED_LOAD(__ldcg, T)   \
  __SCALEPY_HINTED_LOAD(__ldcs, T)   \
  __SCALEPY_HINTED_LOAD(__ldlu, T)   \
  __SCALEPY_HINTED_LOAD(__ldcv, T)   \
  __SCALEPY_HINTED_STORE(__stwb, T)  \
  __SCALEPY_HINTED_STORE(__stcg, T) __SCALEPY_HINTED_STORE(__stcs, T) __SCALEPY_HINTED_STORE(__stwt, T)

// clang-format off
#define __SCALEPY_HINTED_TYPES(X)                                                                      \
  X(char) X(signed char) X(short) X(int) X(long) X(long long) X(float) X(double)                       \
  X(unsigned char) X(unsigned short) X(unsigned) X(unsigned long) X(unsigned long long)                \
  X(char2) X(char4) X(short2) X(short4) X(int2) X(int4) X(longlong2) X(float2) X(float4) X(double2)    \
  X(uchar2) X(uchar4) X(ushort2) X(ushort4) X(uint2) X(uint4) X(ulonglong2)
// clang-format on
__SCALEPY_HINTED_TYPES(__SCALEPY_HINTED_ACCESSES)
#undef __SCALEPY_HINTED_TYPES

#define __SCALEPY_ADDRESS_SPACE(name, test, builtin, number)                           \
  __SCALEPY_DEVICE unsigned test(const void *__pointer) { return builtin(__pointer); } \
  __SCALEPY_DEVICE size_t __cvta_generic_to_##name(const void *__pointer) {            \
    return (size_t)(const __attribute__((address_space(number))) void *)__pointer;     \
  }                                                                                    \
  __SCALEPY_DEVICE void *__cvta_##name##_to_generic(size_t __address) {                \
    return (void *)(__attribute__((address_space(number))) void *)__address;           \
  }
__SCALEPY_ADDRESS_SPACE(global, __isGlobal, __nvvm_isspacep_global, 1)
__SCALEPY_ADDRESS_SPACE(shared, __isShared, __nvvm_isspacep_shared, 3)
__SCALEPY_ADDRESS_SPACE(constant, __isConstant, __nvvm_isspacep_const, 4)
__SCALEPY_ADDRESS_SPACE(local, __isLocal, __nvvm_isspacep_local, 5)
#undef __SCALEPY_ADDRESS_SPACE

// A __grid_constant__ parameter is in a space of its own.
__SCALEPY_DEVICE unsigned __isGridConstant(const void *__pointer) {
  unsigned __answer;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__answer) : "l"(__pointer));
  return __answer;
}
__SCALEPY_DEVICE size_t __cvta_generic_to_grid_constant(const void *__pointer) {
  size_t __address;
  asm("cvta.to.param.u64 %0, %1;" : "=l"(__address) : "l"(__pointer));
  return __address;
}
__SCALEPY_DEVICE void *__cvta_grid_constant_to_generic(size_t __address) {
  void *__pointer;
  asm("cvta.param.u64 %0, %1;" : "=l"(__pointer) : "l"(__address));
  return __pointer;
}

#if __SCALEPY_DECLARED_FROM(800)
// A property only advises the cache, and is dropped.
__SCALEPY_DEVICE void *__nv_associate_access_property(const void *__pointer, unsigned long long) {
  return const_cast<void *>(__pointer);
}

// What the source lacks of the bytes is zeroed.
#define __SCALEPY_COPY_ASYNC(bytes, cache)                                                      \
  __SCALEPY_DEVICE void __nv_memcpy_async_shared_global_##bytes(void *__to, const void *__from, \
                                                                unsigned __source_bytes) {      \
    asm volatile("cp.async." cache ".shared.global [%0], [%1], " #bytes                         \
                 ", %2;" ::"r"((unsigned)__cvta_generic_to_shared(__to)),                       \
                 "l"(__cvta_generic_to_global(__from)), "r"(__source_bytes)                     \
                 : "memory");                                                                   \
  }
__SCALEPY_COPY_ASYNC(4, "ca")
__SCALEPY_COPY_ASYNC(8, "ca")
__SCALEPY_COPY_ASYNC(16, "cg")
#undef __SCALEPY_COPY_ASYNC
#endif

// Undocumented, but CUTLASS declares and calls it.
extern "C" __SCALEPY_DEVICE unsigned __nvvm_get_smem_pointer(void *__pointer) {
  return (unsigned)__cvta_generic_to_shared(__pointer);
}
