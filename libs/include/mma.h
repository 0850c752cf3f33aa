// nvcuda::wmma: a warp multiplies small matrices, of which each thread holds a fragment.
#pragma once

#include "cuda_bf16.h"
#include "cuda_fp16.h"
#include "scalepy/attributes.h"

#if defined(__CUDACC__) && __SCALEPY_DECLARED_FROM(700)

namespace nvcuda {
namespace wmma {

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
}

namespace experimental {
namespace precision {
struct u4;
struct s4;
struct b1;
}  // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
}  // namespace experimental

// How the elements of a type are kept in a fragment.
template <class _Stored, int _PerStored = 1> struct __stored_as {
  typedef _Stored __type;
  enum { __per_stored = _PerStored };
};
template <class _Element> struct __storage : __stored_as<_Element> {};
template <> struct __storage<precision::tf32> : __stored_as<float> {};
template <> struct __storage<experimental::precision::u4> : __stored_as<unsigned, 8> {};
template <> struct __storage<experimental::precision::s4> : __stored_as<int, 8> {};
template <> struct __storage<experimental::precision::b1> : __stored_as<unsigned, 32> {};

template <class _Element, int _Count> struct __align__(8) __frag_base {
  typedef _Element element_type;
  typedef typename __storage<_Element>::__type storage_element_type;
  enum { num_elements = _Count, num_storage_elements = _Count / __storage<_Element>::__per_stored };

  storage_element_type x[num_storage_elements];
};

// Only the shapes and types that the hardware has are defined, below.
template <class _Use, int _Rows, int _Columns, int _Depth, class _Element, class _Layout = void>
class fragment;

template <class _Element, int _Count>
__SCALEPY_DEVICE void fill_fragment(__frag_base<_Element, _Count> &__fragment,
                                    const typename __storage<_Element>::__type &__value) {
#pragma unroll
  for (int __index = 0; __index < _Count; __index++) __fragment.x[__index] = __value;
}

// A packed type gets the low bits of the value in every position.
#define __SCALEPY_FILL_PACKED(type, mask)                                                                \
  template <int _Count>                                                                                  \
  __SCALEPY_DEVICE void fill_fragment(__frag_base<experimental::precision::type, _Count> &__fragment,    \
                                      const __storage<experimental::precision::type>::__type &__value) { \
    __fragment.x[0] = (__value & mask) * (~0u / mask);                                                   \
  }
__SCALEPY_FILL_PACKED(u4, 15u)
__SCALEPY_FILL_PACKED(s4, 15u)
__SCALEPY_FILL_PACKED(b1, 1u)

// clang-format off
// `Word` is the type in which a builtin takes a fragment. The functions are templates so that the
// many which a program does not use cost it little.
#define __SCALEPY_FACTOR(m, n, k, use, Element, count, Layout, Pointee, Word, load)                    \
  template <> class fragment<use, m, n, k, Element, Layout> : public __frag_base<Element, count> {};   \
  template <int = 0>                                                                                   \
  __SCALEPY_DEVICE void load_matrix_sync(fragment<use, m, n, k, Element, Layout> &__fragment,          \
                                         const Pointee *__from, unsigned __stride) {                   \
    load((Word *)__fragment.x, (const Word *)__from, __stride, __is_same(Layout, col_major));          \
  }

#define __SCALEPY_FACTORS(m, n, k, Element, a_count, b_count, Pointee, Word, prefix, suffix)             \
  __SCALEPY_FACTOR(m, n, k, matrix_a, Element, a_count, row_major, Pointee, Word, prefix##_ld_a##suffix) \
  __SCALEPY_FACTOR(m, n, k, matrix_a, Element, a_count, col_major, Pointee, Word, prefix##_ld_a##suffix) \
  __SCALEPY_FACTOR(m, n, k, matrix_b, Element, b_count, row_major, Pointee, Word, prefix##_ld_b##suffix) \
  __SCALEPY_FACTOR(m, n, k, matrix_b, Element, b_count, col_major, Pointee, Word, prefix##_ld_b##suffix)

// Packed types come in one layout for each factor.
#define __SCALEPY_PACKED_FACTORS(k, type, prefix)                                                 \
  __SCALEPY_FACTOR(8, 8, k, matrix_a, experimental::precision::type, k / 4, row_major, void, int, \
                   prefix##_ld_a_##type)                                                          \
  __SCALEPY_FACTOR(8, 8, k, matrix_b, experimental::precision::type, k / 4, col_major, void, int, \
                   prefix##_ld_b_##type)

#define __SCALEPY_ACCUMULATOR(m, n, k, Element, Word, load, store)                                          \
  template <> class fragment<accumulator, m, n, k, Element> : public __frag_base<Element, m * n / 32> {};   \
  template <int = 0>                                                                                        \
  __SCALEPY_DEVICE void load_matrix_sync(fragment<accumulator, m, n, k, Element> &__fragment,               \
                                         const Element *__from, unsigned __stride, layout_t __layout) {     \
    if (__layout == mem_row_major) load((Word *)__fragment.x, (const Word *)__from, __stride, 0);           \
    else load((Word *)__fragment.x, (const Word *)__from, __stride, 1);                                     \
  }                                                                                                         \
  template <int = 0>                                                                                        \
  __SCALEPY_DEVICE void store_matrix_sync(Element *__to,                                                    \
                                          const fragment<accumulator, m, n, k, Element> &__fragment,        \
                                          unsigned __stride, layout_t __layout) {                           \
    if (__layout == mem_row_major) store((Word *)__to, (Word *)__fragment.x, __stride, 0);                  \
    else store((Word *)__to, (Word *)__fragment.x, __stride, 1);                                            \
  }

#define __SCALEPY_OPERANDS(m, n, k, Result, Factor, Sum)                                               \
  fragment<accumulator, m, n, k, Result> &__d, const fragment<matrix_a, m, n, k, Factor, _LayoutA> &__a, \
  const fragment<matrix_b, m, n, k, Factor, _LayoutB> &__b, const fragment<accumulator, m, n, k, Sum> &__c
#define __SCALEPY_ARGUMENTS(ResultWord, FactorWord, SumWord)                                         \
  (ResultWord *)__d.x, (const FactorWord *)__a.x, (const FactorWord *)__b.x, (const SumWord *)__c.x, \
  2 * __is_same(_LayoutA, col_major) + __is_same(_LayoutB, col_major)

#define __SCALEPY_FLOAT_PRODUCT(m, n, k, Result, Factor, Sum, ResultWord, FactorWord, SumWord, multiply) \
  template <class _LayoutA, class _LayoutB>                                                              \
  __SCALEPY_DEVICE void mma_sync(__SCALEPY_OPERANDS(m, n, k, Result, Factor, Sum)) {                     \
    multiply(__SCALEPY_ARGUMENTS(ResultWord, FactorWord, SumWord), 0);                                   \
  }

#define __SCALEPY_INTEGER_PRODUCT(m, n, k, Factor, multiply)                                             \
  template <class _LayoutA, class _LayoutB>                                                              \
  __SCALEPY_DEVICE void mma_sync(__SCALEPY_OPERANDS(m, n, k, int, Factor, int), bool __saturate = false) { \
    if (__saturate) multiply(__SCALEPY_ARGUMENTS(int, int, int), 1);                                     \
    else multiply(__SCALEPY_ARGUMENTS(int, int, int), 0);                                                \
  }

// The three shapes of depth 16. A fragment of halves has 16 elements whatever the shape, with repeats.
#define __SCALEPY_SHAPE(m, n, half, integer, bfloat)                                                     \
  __SCALEPY_ACCUMULATOR(m, n, 16, __half, int, half##_ld_c_f16, half##_st_c_f16)                         \
  __SCALEPY_ACCUMULATOR(m, n, 16, float, float, half##_ld_c_f32, half##_st_c_f32)                        \
  __SCALEPY_ACCUMULATOR(m, n, 16, int, int, integer##_ld_c, integer##_st_c_i32)                          \
  __SCALEPY_FACTORS(m, n, 16, __half, 16, 16, __half, int, half, )                                       \
  __SCALEPY_FACTORS(m, n, 16, __nv_bfloat16, m / 2, n / 2, __nv_bfloat16, int, bfloat, )                 \
  __SCALEPY_FACTORS(m, n, 16, signed char, m / 2, n / 2, signed char, int, integer, _s8)                 \
  __SCALEPY_FACTORS(m, n, 16, unsigned char, m / 2, n / 2, unsigned char, int, integer, _u8)             \
  __SCALEPY_FLOAT_PRODUCT(m, n, 16, __half, __half, __half, int, int, int, half##_mma_f16f16)            \
  __SCALEPY_FLOAT_PRODUCT(m, n, 16, __half, __half, float, int, int, float, half##_mma_f16f32)           \
  __SCALEPY_FLOAT_PRODUCT(m, n, 16, float, __half, __half, float, int, int, half##_mma_f32f16)           \
  __SCALEPY_FLOAT_PRODUCT(m, n, 16, float, __half, float, float, int, float, half##_mma_f32f32)          \
  __SCALEPY_FLOAT_PRODUCT(m, n, 16, float, __nv_bfloat16, float, float, int, float, bfloat##_mma_f32)    \
  __SCALEPY_INTEGER_PRODUCT(m, n, 16, signed char, integer##_mma_s8)                                     \
  __SCALEPY_INTEGER_PRODUCT(m, n, 16, unsigned char, integer##_mma_u8)

__SCALEPY_SHAPE(16, 16, __hmma_m16n16k16, __imma_m16n16k16, __mma_bf16_m16n16k16)
__SCALEPY_SHAPE(32, 8, __hmma_m32n8k16, __imma_m32n8k16, __mma_bf16_m32n8k16)
__SCALEPY_SHAPE(8, 32, __hmma_m8n32k16, __imma_m8n32k16, __mma_bf16_m8n32k16)

__SCALEPY_ACCUMULATOR(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__SCALEPY_FACTORS(16, 16, 8, precision::tf32, 4, 4, float, int, __mma_tf32_m16n16k8, )
__SCALEPY_FLOAT_PRODUCT(16, 16, 8, float, precision::tf32, float, float, int, float, __mma_tf32_m16n16k8_mma_f32)

__SCALEPY_ACCUMULATOR(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__SCALEPY_FACTORS(8, 8, 4, double, 1, 1, double, double, __dmma_m8n8k4, )
__SCALEPY_FLOAT_PRODUCT(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

__SCALEPY_ACCUMULATOR(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__SCALEPY_PACKED_FACTORS(32, s4, __imma_m8n8k32)
__SCALEPY_PACKED_FACTORS(32, u4, __imma_m8n8k32)
__SCALEPY_INTEGER_PRODUCT(8, 8, 32, experimental::precision::s4, __imma_m8n8k32_mma_s4)
__SCALEPY_INTEGER_PRODUCT(8, 8, 32, experimental::precision::u4, __imma_m8n8k32_mma_u4)

__SCALEPY_ACCUMULATOR(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__SCALEPY_PACKED_FACTORS(128, b1, __bmma_m8n8k128)
// clang-format on

template <class _LayoutA, class _LayoutB>
__SCALEPY_DEVICE void bmma_sync(__SCALEPY_OPERANDS(8, 8, 128, int, experimental::precision::b1, int),
                                experimental::bmmaBitOp __logic = experimental::bmmaBitOpXOR,
                                experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC) {
  if (__logic == experimental::bmmaBitOpXOR) {
    __bmma_m8n8k128_mma_xor_popc_b1(__SCALEPY_ARGUMENTS(int, int, int));
  } else {
#if __SCALEPY_DECLARED_FROM(800)
    __bmma_m8n8k128_mma_and_popc_b1(__SCALEPY_ARGUMENTS(int, int, int));
#else
    __trap();
#endif
  }
}

template <int = 0> __SCALEPY_DEVICE float __float_to_tf32(float __value) {
  unsigned __bits;
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(__bits) : "f"(__value));
  return __builtin_bit_cast(float, __bits);
}

}  // namespace wmma
}  // namespace nvcuda

#endif
