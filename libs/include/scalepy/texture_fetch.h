// Texture fetches, through objects and through the references that CUDA 12 removed.
#pragma once

#include "../texture_types.h"
#include "../vector_types.h"
#include "api/references.h"
#include "attributes.h"

namespace __scalepy {

// On the device, a reference is passed as the object that is bound to it.
template <class _Reference> __SCALEPY_DEVICE unsigned long long __bound_object(_Reference __reference) {
  unsigned long long __object;
  asm("mov.b64 %0, %1;" : "=l"(__object) : "l"(__reference));
  return __object;
}

template <class _Texel> __host__ __device__ auto __channel_of(int) -> decltype(_Texel::x);
template <class _Texel> __host__ __device__ _Texel __channel_of(...);
template <class _Texel> using __channel = decltype(__channel_of<_Texel>(0));

template <class _Channel> __SCALEPY_DEVICE void __from_word(_Channel &__to, unsigned __word) {
  __to = static_cast<_Channel>(__word);
}
__SCALEPY_DEVICE void __from_word(long &__to, unsigned __word) { __to = static_cast<int>(__word); }
__SCALEPY_DEVICE void __from_word(float &__to, unsigned __word) { __to = __builtin_bit_cast(float, __word); }

// A fetch gives four words. The texture's format, not the instruction's type, decides what they hold.
template <class _Texel> __SCALEPY_DEVICE _Texel __texel(uint4 __words) {
  static_assert(__is_arithmetic(__channel<_Texel>) && !__is_same(__channel<_Texel>, double) &&
                    sizeof(_Texel) <= 4 * sizeof(__channel<_Texel>),
                "a texture is read as an integer, a float, or a vector of them");
  __channel<_Texel> __channels[4];
  __from_word(__channels[0], __words.x);
  __from_word(__channels[1], __words.y);
  __from_word(__channels[2], __words.z);
  __from_word(__channels[3], __words.w);
  _Texel __result;
  __builtin_memcpy(&__result, __channels, sizeof __result);
  return __result;
}

template <class _Channel> struct __four_of;
template <> struct __four_of<char> {
  typedef char4 __type;
};
template <> struct __four_of<signed char> {
  typedef char4 __type;
};
template <> struct __four_of<unsigned char> {
  typedef uchar4 __type;
};
template <> struct __four_of<short> {
  typedef short4 __type;
};
template <> struct __four_of<unsigned short> {
  typedef ushort4 __type;
};
template <> struct __four_of<int> {
  typedef int4 __type;
};
template <> struct __four_of<unsigned> {
  typedef uint4 __type;
};
template <> struct __four_of<float> {
  typedef float4 __type;
};

template <int _Count, bool _IsVector> struct __floats;
template <> struct __floats<1, false> {
  typedef float __type;
};
template <> struct __floats<1, true> {
  typedef float1 __type;
};
template <> struct __floats<2, true> {
  typedef float2 __type;
};
template <> struct __floats<4, true> {
  typedef float4 __type;
};

template <class _Texel, cudaTextureReadMode _Mode> struct __reading {
  typedef _Texel __type;
};
template <class _Texel>
struct __reading<_Texel, cudaReadModeNormalizedFloat>
    : __floats<sizeof(_Texel) / sizeof(__channel<_Texel>), __is_class(_Texel)> {};

// What a fetch and a gather through a reference give.
template <class _Texel, cudaTextureReadMode _Mode> using __read = typename __reading<_Texel, _Mode>::__type;
template <class _Texel, cudaTextureReadMode _Mode>
using __gathered = typename __four_of<__channel<__read<_Texel, _Mode>>>::__type;

}  // namespace __scalepy

#define __SCALEPY_LIST(...) __VA_ARGS__
#define __SCALEPY_WORDS(words) "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)

// The bodies of the functions. `operands` is the instruction's text after the object.
#define __SCALEPY_FETCH(opcode, operands, ...)                                                             \
  uint4 __words;                                                                                           \
  asm(opcode " {%0,%1,%2,%3}, [%4," operands ";" : __SCALEPY_WORDS(__words) : "l"(__object), __VA_ARGS__); \
  return __scalepy::__texel<_Texel>(__words)
#define __SCALEPY_FETCH_SPARSE(opcode, operands, ...)                                         \
  uint4 __words;                                                                              \
  unsigned __flag;                                                                            \
  asm("{ .reg .pred p; " opcode " {%0,%1,%2,%3}|p, [%5," operands "; selp.u32 %4, 1, 0, p; }" \
      : __SCALEPY_WORDS(__words), "=r"(__flag)                                                \
      : "l"(__object), __VA_ARGS__);                                                          \
  *__is_resident = __flag != 0;                                                               \
  return __scalepy::__texel<_Texel>(__words)

// A function that returns the texel, and its twin that stores it.
#define __SCALEPY_OBJECT_FETCH(name, parameters, arguments, ...)                                          \
  template <class _Texel>                                                                                 \
  __SCALEPY_DEVICE _Texel name(cudaTextureObject_t __object, __SCALEPY_LIST parameters) {                 \
    __VA_ARGS__;                                                                                          \
  }                                                                                                       \
  template <class _Texel>                                                                                 \
  __SCALEPY_DEVICE void name(_Texel *__result, cudaTextureObject_t __object, __SCALEPY_LIST parameters) { \
    *__result = name<_Texel>(__object, __SCALEPY_LIST arguments);                                         \
  }

#define __SCALEPY_TEXTURE(name, type, parameters, arguments, ...)                             \
  __SCALEPY_OBJECT_FETCH(name, parameters, arguments, __SCALEPY_FETCH(__VA_ARGS__))           \
  template <class _Texel, cudaTextureReadMode _Mode>                                          \
  __SCALEPY_DEVICE __scalepy::__read<_Texel, _Mode> name(                                     \
      texture<_Texel, cudaTextureType##type, _Mode> __reference, __SCALEPY_LIST parameters) { \
    return name<__scalepy::__read<_Texel, _Mode>>(__scalepy::__bound_object(__reference),     \
                                                  __SCALEPY_LIST arguments);                  \
  }

// Geometries that a sparse array can have also report whether the texel is resident.
#define __SCALEPY_SPARSE_TEXTURE(name, type, parameters, arguments, ...)         \
  __SCALEPY_TEXTURE(name, type, parameters, arguments, __VA_ARGS__)              \
  __SCALEPY_OBJECT_FETCH(name, (__SCALEPY_LIST parameters, bool *__is_resident), \
                         (__SCALEPY_LIST arguments, __is_resident), __SCALEPY_FETCH_SPARSE(__VA_ARGS__))

// clang-format off
// A gradient of each type as a PTX vector, and as asm inputs.
#define __SCALEPY_VECTOR_float(d) "{%[" #d "x]}"
#define __SCALEPY_VECTOR_float2(d) "{%[" #d "x],%[" #d "y]}"
#define __SCALEPY_VECTOR_float4(d) "{%[" #d "x],%[" #d "y],%[" #d "z],%[" #d "z]}"
#define __SCALEPY_INPUTS_float(d) [d##x] "f"(d)
#define __SCALEPY_INPUTS_float2(d) [d##x] "f"(d.x), [d##y] "f"(d.y)
#define __SCALEPY_INPUTS_float4(d) __SCALEPY_INPUTS_float2(d), [d##z] "f"(d.z)

// The plain, Lod and Grad functions of one geometry.
#define __SCALEPY_GEOMETRY(DEFINE, type, geometry, Gradient, coordinates, parameters, arguments, ...)        \
  DEFINE(tex##type, type, parameters, arguments, "tex." geometry ".v4.u32.f32", coordinates "]", __VA_ARGS__) \
  DEFINE(tex##type##Lod, type, (__SCALEPY_LIST parameters, float __level),                                   \
         (__SCALEPY_LIST arguments, __level), "tex.level." geometry ".v4.u32.f32",                           \
         coordinates "], %[__level]", [__level] "f"(__level), __VA_ARGS__)                                   \
  DEFINE(tex##type##Grad, type, (__SCALEPY_LIST parameters, Gradient __dx, Gradient __dy),                   \
         (__SCALEPY_LIST arguments, __dx, __dy), "tex.grad." geometry ".v4.u32.f32",                         \
         coordinates "], " __SCALEPY_VECTOR_##Gradient(__dx) ", " __SCALEPY_VECTOR_##Gradient(__dy),         \
         __SCALEPY_INPUTS_##Gradient(__dx), __SCALEPY_INPUTS_##Gradient(__dy), __VA_ARGS__)

#define __SCALEPY_X [__x] "f"(__x)
#define __SCALEPY_XY __SCALEPY_X, [__y] "f"(__y)
#define __SCALEPY_XYZ __SCALEPY_XY, [__z] "f"(__z)
#define __SCALEPY_LAYER [__layer] "r"(__layer)

__SCALEPY_TEXTURE(tex1Dfetch, 1D, (int __x), (__x), "tex.1d.v4.u32.s32", "{%5}]", "r"(__x))
__SCALEPY_GEOMETRY(__SCALEPY_TEXTURE, 1D, "1d", float, "{%[__x]}", (float __x), (__x), __SCALEPY_X)
__SCALEPY_GEOMETRY(__SCALEPY_SPARSE_TEXTURE, 2D, "2d", float2, "{%[__x],%[__y]}",
                   (float __x, float __y), (__x, __y), __SCALEPY_XY)
__SCALEPY_GEOMETRY(__SCALEPY_SPARSE_TEXTURE, 3D, "3d", float4, "{%[__x],%[__y],%[__z],%[__z]}",
                   (float __x, float __y, float __z), (__x, __y, __z), __SCALEPY_XYZ)
__SCALEPY_GEOMETRY(__SCALEPY_TEXTURE, 1DLayered, "a1d", float, "{%[__layer],%[__x]}",
                   (float __x, int __layer), (__x, __layer), __SCALEPY_X, __SCALEPY_LAYER)
__SCALEPY_GEOMETRY(__SCALEPY_SPARSE_TEXTURE, 2DLayered, "a2d", float2, "{%[__layer],%[__x],%[__y],%[__y]}",
                   (float __x, float __y, int __layer), (__x, __y, __layer), __SCALEPY_XY, __SCALEPY_LAYER)
__SCALEPY_GEOMETRY(__SCALEPY_TEXTURE, Cubemap, "cube", float4, "{%[__x],%[__y],%[__z],%[__z]}",
                   (float __x, float __y, float __z), (__x, __y, __z), __SCALEPY_XYZ)
__SCALEPY_GEOMETRY(__SCALEPY_TEXTURE, CubemapLayered, "acube", float4, "{%[__layer],%[__x],%[__y],%[__z]}",
                   (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer),
                   __SCALEPY_XYZ, __SCALEPY_LAYER)

#define __SCALEPY_GATHER(FETCH)                                                             \
  switch (__component) {                                                                    \
    case 1: { FETCH("tld4.g.2d.v4.u32.f32", "{%[__x],%[__y]}]", __SCALEPY_XY); }            \
    case 2: { FETCH("tld4.b.2d.v4.u32.f32", "{%[__x],%[__y]}]", __SCALEPY_XY); }            \
    case 3: { FETCH("tld4.a.2d.v4.u32.f32", "{%[__x],%[__y]}]", __SCALEPY_XY); }            \
    default: { FETCH("tld4.r.2d.v4.u32.f32", "{%[__x],%[__y]}]", __SCALEPY_XY); }           \
  }
__SCALEPY_OBJECT_FETCH(tex2Dgather, (float __x, float __y, int __component = 0), (__x, __y, __component),
                       __SCALEPY_GATHER(__SCALEPY_FETCH))
__SCALEPY_OBJECT_FETCH(tex2Dgather, (float __x, float __y, bool *__is_resident, int __component = 0),
                       (__x, __y, __is_resident, __component), __SCALEPY_GATHER(__SCALEPY_FETCH_SPARSE))
// clang-format on

template <class _Texel, cudaTextureReadMode _Mode>
__SCALEPY_DEVICE __scalepy::__gathered<_Texel, _Mode> tex2Dgather(
    texture<_Texel, cudaTextureType2D, _Mode> __reference, float __x, float __y, int __component = 0) {
  return tex2Dgather<__scalepy::__gathered<_Texel, _Mode>>(__scalepy::__bound_object(__reference), __x, __y,
                                                           __component);
}
