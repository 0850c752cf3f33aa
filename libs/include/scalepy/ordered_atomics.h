// nvcc's __nv_atomic_ functions, which take a memory order and a scope.
//
// Each is a relaxed operation between the fences that its order calls for. A scope may be widened.
#pragma once

#include "atomics.h"
#include "memory_access.h"

#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

// Runs X(PTX's scope, the suffix of atomicAdd and its kin, arguments...) for the scope in `__scope`.
#define __SCALEPY_IN_SCOPE(X, ...)                  \
  if (__scope <= __NV_THREAD_SCOPE_BLOCK) {         \
    X(".cta", _block, __VA_ARGS__);                 \
  } else if (__scope <= __NV_THREAD_SCOPE_DEVICE) { \
    X(".gpu", , __VA_ARGS__);                       \
  } else {                                          \
    X(".sys", _system, __VA_ARGS__);                \
  }
#define __SCALEPY_SCOPE int __scope = __NV_THREAD_SCOPE_SYSTEM

#define __SCALEPY_FENCE(scope, suffix, kind) asm volatile("fence" kind scope ";" ::: "memory")
__SCALEPY_DEVICE void __nv_atomic_thread_fence(int __order, __SCALEPY_SCOPE) {
  if (__order == __NV_ATOMIC_SEQ_CST) {
    __SCALEPY_IN_SCOPE(__SCALEPY_FENCE, ".sc")
  } else if (__order != __NV_ATOMIC_RELAXED) {
    __SCALEPY_IN_SCOPE(__SCALEPY_FENCE, ".acq_rel")
  }
}

namespace __scalepy {

__SCALEPY_DEVICE void __fence_before(int __order, int __scope) {
  if (__order >= __NV_ATOMIC_RELEASE) __nv_atomic_thread_fence(__order, __scope);
}
__SCALEPY_DEVICE void __fence_after(int __order, int __scope) {
  if (__order != __NV_ATOMIC_RELAXED && __order != __NV_ATOMIC_RELEASE)
    __nv_atomic_thread_fence(__NV_ATOMIC_ACQUIRE, __scope);
}

// Only the pointer decides the type, and values are converted to it.
template <class _Value> struct __operand_of {
  typedef __remove_cv(_Value) __type;
};
template <class _Value> using __operand = typename __operand_of<_Value>::__type;

template <class _Value> __SCALEPY_DEVICE __word<_Value> *__as_words(_Value *__address) {
  return (__word<_Value> *)__address;
}

template <class _Word> __SCALEPY_DEVICE bool __are_equal(_Word __a, _Word __b) { return __a == __b; }
__SCALEPY_DEVICE bool __are_equal(__quad __a, __quad __b) { return __builtin_reduce_or(__a ^ __b) == 0; }

// The relaxed operations on words. PTX has no 8-bit registers.
#define __SCALEPY_LOAD(scope, suffix, type, constraint) \
  asm volatile("ld.relaxed" scope type " %0, [%1];" : "=" constraint(__value) : "l"(__address) : "memory")
#define __SCALEPY_STORE(scope, suffix, type, operand) \
  asm volatile("st.relaxed" scope type " [%0], %1;" ::"l"(__address), operand : "memory")
#define __SCALEPY_RELAXED_ACCESS(Word, Register, type, constraint)                    \
  __SCALEPY_DEVICE Word __load_relaxed(const Word *__address, int __scope) {          \
    Register __value;                                                                 \
    __SCALEPY_IN_SCOPE(__SCALEPY_LOAD, type, constraint)                              \
    return (Word)__value;                                                             \
  }                                                                                   \
  __SCALEPY_DEVICE void __store_relaxed(Word *__address, Word __value, int __scope) { \
    __SCALEPY_IN_SCOPE(__SCALEPY_STORE, type, constraint((Register)__value))          \
  }
__SCALEPY_RELAXED_ACCESS(unsigned char, unsigned, ".u8", "r")
__SCALEPY_RELAXED_ACCESS(unsigned short, unsigned short, ".u16", "h")
__SCALEPY_RELAXED_ACCESS(unsigned, unsigned, ".u32", "r")
__SCALEPY_RELAXED_ACCESS(unsigned long long, unsigned long long, ".u64", "l")

#define __SCALEPY_RETURN(scope, suffix, name, ...) return name##suffix(__VA_ARGS__)
template <class _Word>
__SCALEPY_DEVICE _Word __exchange_relaxed(_Word *__address, _Word __value, int __scope) {
  __SCALEPY_IN_SCOPE(__SCALEPY_RETURN, atomicExch, __address, __value)
}
template <class _Word>
__SCALEPY_DEVICE _Word __swap_relaxed(_Word *__address, _Word __expected, _Word __value, int __scope){
    __SCALEPY_IN_SCOPE(__SCALEPY_RETURN, atomicCAS, __address, __expected, __value)} __SCALEPY_DEVICE
    unsigned short __swap_relaxed(unsigned short *__address, unsigned short __expected,
                                  unsigned short __value, int) {
  asm volatile("atom.sys.cas.b16 %0, [%1], %0, %2;"
               : "+h"(__expected)
               : "l"(__address), "h"(__value)
               : "memory");
  return __expected;
}

__SCALEPY_DEVICE __quad __load_relaxed(const __quad *__address, int) {
  ulonglong2 __value;
  asm volatile("{ .reg .b128 v; ld.relaxed.sys.b128 v, [%2]; mov.b128 {%0, %1}, v; }"
               : "=l"(__value.x), "=l"(__value.y)
               : "l"(__address)
               : "memory");
  return __to_word(__value);
}
__SCALEPY_DEVICE void __store_relaxed(__quad *__address, __quad __word, int) {
  const auto __value = __builtin_bit_cast(ulonglong2, __word);
  asm volatile("{ .reg .b128 v; mov.b128 v, {%1, %2}; st.relaxed.sys.b128 [%0], v; }" ::"l"(__address),
               "l"(__value.x), "l"(__value.y)
               : "memory");
}

// The types that atomicAdd and atomicMin take in place of this one.
template <class _Value> struct __arithmetic {
  typedef _Value __summed, __compared;
};
template <> struct __arithmetic<long> {
  typedef unsigned long long __summed;
  typedef long long __compared;
};
template <> struct __arithmetic<long long> : __arithmetic<long> {};
template <> struct __arithmetic<unsigned long> : __arithmetic<unsigned long long> {};

#define __SCALEPY_RELAXED_UPDATE(operation, name, Kind, operand)                                    \
  template <class _Value>                                                                           \
  __SCALEPY_DEVICE _Value __##operation##_relaxed(_Value *__address, _Value __value, int __scope) { \
    typedef typename __arithmetic<_Value>::Kind _Number;                                            \
    __SCALEPY_IN_SCOPE(__SCALEPY_RETURN, name, (_Number *)__address, operand(_Number) __value)      \
  }
__SCALEPY_RELAXED_UPDATE(add, atomicAdd, __summed, )
__SCALEPY_RELAXED_UPDATE(sub, atomicAdd, __summed, -)
__SCALEPY_RELAXED_UPDATE(and, atomicAnd, __summed, )
__SCALEPY_RELAXED_UPDATE(or, atomicOr, __summed, )
__SCALEPY_RELAXED_UPDATE(xor, atomicXor, __summed, )
__SCALEPY_RELAXED_UPDATE(min, atomicMin, __compared, )
__SCALEPY_RELAXED_UPDATE(max, atomicMax, __compared, )

}  // namespace __scalepy

#define __SCALEPY_OPERAND __scalepy::__operand<_Value>
#define __SCALEPY_ORDERED_UPDATE(operation)                                                                  \
  template <class _Value>                                                                                    \
  __SCALEPY_DEVICE __SCALEPY_OPERAND __nv_atomic_fetch_##operation(                                          \
      _Value *__address, __SCALEPY_OPERAND __value, int __order, __SCALEPY_SCOPE) {                          \
    __scalepy::__fence_before(__order, __scope);                                                             \
    const auto __old = __scalepy::__##operation##_relaxed((__SCALEPY_OPERAND *)__address, __value, __scope); \
    __scalepy::__fence_after(__order, __scope);                                                              \
    return __old;                                                                                            \
  }                                                                                                          \
  template <class _Value>                                                                                    \
  __SCALEPY_DEVICE void __nv_atomic_##operation(_Value *__address, __SCALEPY_OPERAND __value, int __order,   \
                                                __SCALEPY_SCOPE) {                                           \
    __nv_atomic_fetch_##operation(__address, __value, __order, __scope);                                     \
  }
__SCALEPY_ORDERED_UPDATE(add)
__SCALEPY_ORDERED_UPDATE(sub)
__SCALEPY_ORDERED_UPDATE(and)
__SCALEPY_ORDERED_UPDATE(or)
__SCALEPY_ORDERED_UPDATE(xor)
__SCALEPY_ORDERED_UPDATE(min)
__SCALEPY_ORDERED_UPDATE(max)

template <class _Value>
__SCALEPY_DEVICE __SCALEPY_OPERAND __nv_atomic_load_n(_Value *__address, int __order, __SCALEPY_SCOPE) {
  __scalepy::__fence_before(__order, __scope);
  const auto __word = __scalepy::__load_relaxed(__scalepy::__as_words(__address), __scope);
  __scalepy::__fence_after(__order, __scope);
  return __scalepy::__value_of<__SCALEPY_OPERAND>(__word);
}

template <class _Value>
__SCALEPY_DEVICE void __nv_atomic_store_n(_Value *__address, __SCALEPY_OPERAND __value, int __order,
                                          __SCALEPY_SCOPE) {
  __scalepy::__fence_before(__order, __scope);
  __scalepy::__store_relaxed(__scalepy::__as_words(__address), __scalepy::__to_word(__value), __scope);
}

template <class _Value>
__SCALEPY_DEVICE __SCALEPY_OPERAND __nv_atomic_exchange_n(_Value *__address, __SCALEPY_OPERAND __value,
                                                          int __order, __SCALEPY_SCOPE) {
  __scalepy::__fence_before(__order, __scope);
  const auto __old =
      __scalepy::__exchange_relaxed(__scalepy::__as_words(__address), __scalepy::__to_word(__value), __scope);
  __scalepy::__fence_after(__order, __scope);
  return __scalepy::__value_of<__SCALEPY_OPERAND>(__old);
}

// It never fails without cause, even where it may.
template <class _Value>
__SCALEPY_DEVICE bool __nv_atomic_compare_exchange_n(_Value *__address, __SCALEPY_OPERAND *__expected,
                                                     __SCALEPY_OPERAND __value, bool, int __order,
                                                     int __order_on_failure, __SCALEPY_SCOPE) {
  __scalepy::__fence_before(__order_on_failure == __NV_ATOMIC_SEQ_CST ? __order_on_failure : __order,
                            __scope);
  const auto __wanted = __scalepy::__to_word(*__expected);
  const auto __old = __scalepy::__swap_relaxed(__scalepy::__as_words(__address), __wanted,
                                               __scalepy::__to_word(__value), __scope);
  const bool __is_swapped = __scalepy::__are_equal(__old, __wanted);
  __scalepy::__fence_after(
      __order == __NV_ATOMIC_RELAXED || __order == __NV_ATOMIC_RELEASE ? __order_on_failure : __order,
      __scope);
  if (!__is_swapped) __builtin_memcpy((void *)__expected, &__old, sizeof __old);
  return __is_swapped;
}

// These take and give values through pointers.
template <class _Value>
__SCALEPY_DEVICE void __nv_atomic_load(_Value *__address, __SCALEPY_OPERAND *__result, int __order,
                                       __SCALEPY_SCOPE) {
  *__result = __nv_atomic_load_n(__address, __order, __scope);
}
template <class _Value>
__SCALEPY_DEVICE void __nv_atomic_store(_Value *__address, const __SCALEPY_OPERAND *__value, int __order,
                                        __SCALEPY_SCOPE) {
  __nv_atomic_store_n(__address, *__value, __order, __scope);
}
template <class _Value>
__SCALEPY_DEVICE void __nv_atomic_exchange(_Value *__address, const __SCALEPY_OPERAND *__value,
                                           __SCALEPY_OPERAND *__result, int __order, __SCALEPY_SCOPE) {
  *__result = __nv_atomic_exchange_n(__address, *__value, __order, __scope);
}
template <class _Value>
__SCALEPY_DEVICE bool __nv_atomic_compare_exchange(_Value *__address, __SCALEPY_OPERAND *__expected,
                                                   const __SCALEPY_OPERAND *__value, bool __is_weak,
                                                   int __order, int __order_on_failure, __SCALEPY_SCOPE) {
  return __nv_atomic_compare_exchange_n(__address, __expected, *__value, __is_weak, __order,
                                        __order_on_failure, __scope);
}

#undef __SCALEPY_IN_SCOPE
#undef __SCALEPY_SCOPE
#undef __SCALEPY_FENCE
#undef __SCALEPY_LOAD
#undef __SCALEPY_STORE
#undef __SCALEPY_RELAXED_ACCESS
#undef __SCALEPY_RETURN
#undef __SCALEPY_RELAXED_UPDATE
#undef __SCALEPY_OPERAND
#undef __SCALEPY_ORDERED_UPDATE
