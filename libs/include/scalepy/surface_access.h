// Surface reads and writes, through objects and through the references that CUDA 12 removed.
#pragma once

#include "../surface_types.h"
#include "texture_fetch.h"

// clang-format off
// %0 to %3 are the data, of which an access uses the first few, and %4 is the object.
#define __SCALEPY_SURFACE_LOAD(form, data, coordinates, ...)                     \
  asm volatile("suld.b." form " " data ", [%4," coordinates "];"                 \
               : __SCALEPY_WORDS(__words) : "l"(__object), __VA_ARGS__ : "memory")
#define __SCALEPY_SURFACE_STORE(form, data, coordinates, ...)                                         \
  asm volatile("sust.b." form " [%4," coordinates "], " data ";"                                      \
               :: "r"(__words.x), "r"(__words.y), "r"(__words.z), "r"(__words.w), "l"(__object), __VA_ARGS__ \
               : "memory")

#define __SCALEPY_SURFACE_BY_MODE(ACCESS, form, ...)                              \
  if (__mode == cudaBoundaryModeZero) ACCESS(form ".zero", __VA_ARGS__);          \
  else if (__mode == cudaBoundaryModeClamp) ACCESS(form ".clamp", __VA_ARGS__);   \
  else ACCESS(form ".trap", __VA_ARGS__);

#define __SCALEPY_SURFACE_BY_SIZE(ACCESS, geometry, ...)                                                   \
  static_assert(sizeof(_Value) <= 16 && (sizeof(_Value) & (sizeof(_Value) - 1)) == 0,                      \
                "a surface is accessed 1, 2, 4, 8 or 16 bytes at a time");                                 \
  if (sizeof(_Value) == 1) { __SCALEPY_SURFACE_BY_MODE(ACCESS, geometry ".b8", "{%0}", __VA_ARGS__) }      \
  if (sizeof(_Value) == 2) { __SCALEPY_SURFACE_BY_MODE(ACCESS, geometry ".b16", "{%0}", __VA_ARGS__) }     \
  if (sizeof(_Value) == 4) { __SCALEPY_SURFACE_BY_MODE(ACCESS, geometry ".b32", "{%0}", __VA_ARGS__) }     \
  if (sizeof(_Value) == 8) { __SCALEPY_SURFACE_BY_MODE(ACCESS, geometry ".v2.b32", "{%0,%1}", __VA_ARGS__) } \
  if (sizeof(_Value) == 16) { __SCALEPY_SURFACE_BY_MODE(ACCESS, geometry ".v4.b32", "{%0,%1,%2,%3}", __VA_ARGS__) }

#define __SCALEPY_SURFACE_TAIL(parameters) \
  __SCALEPY_LIST parameters, cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap

#define __SCALEPY_SURFACE(type, parameters, arguments, ...)                                                \
  template <class _Value>                                                                                  \
  __SCALEPY_DEVICE void surf##type##read(_Value *__result, cudaSurfaceObject_t __object,                   \
                                         __SCALEPY_SURFACE_TAIL(parameters)) {                             \
    uint4 __words;                                                                                         \
    __SCALEPY_SURFACE_BY_SIZE(__SCALEPY_SURFACE_LOAD, __VA_ARGS__)                                         \
    __builtin_memcpy(static_cast<void *>(__result), &__words, sizeof(_Value));                             \
  }                                                                                                        \
  template <class _Value>                                                                                  \
  __SCALEPY_DEVICE void surf##type##write(_Value __value, cudaSurfaceObject_t __object,                    \
                                          __SCALEPY_SURFACE_TAIL(parameters)) {                            \
    uint4 __words = {0, 0, 0, 0};                                                                          \
    __builtin_memcpy(&__words, &__value, sizeof(_Value));                                                  \
    __SCALEPY_SURFACE_BY_SIZE(__SCALEPY_SURFACE_STORE, __VA_ARGS__)                                        \
  }                                                                                                        \
  template <class _Value>                                                                                  \
  __SCALEPY_DEVICE void surf##type##read(_Value *__result, surface<void, cudaSurfaceType##type> __reference, \
                                         __SCALEPY_SURFACE_TAIL(parameters)) {                             \
    surf##type##read(__result, __scalepy::__bound_object(__reference), __SCALEPY_LIST arguments, __mode);  \
  }                                                                                                        \
  template <class _Value>                                                                                  \
  __SCALEPY_DEVICE void surf##type##write(_Value __value, surface<void, cudaSurfaceType##type> __reference, \
                                          __SCALEPY_SURFACE_TAIL(parameters)) {                            \
    surf##type##write(__value, __scalepy::__bound_object(__reference), __SCALEPY_LIST arguments, __mode);  \
  }                                                                                                        \
  __SCALEPY_SURFACE_RETURN(type, cudaSurfaceObject_t, parameters, arguments)                               \
  __SCALEPY_SURFACE_RETURN(type, __scalepy::__surface<cudaSurfaceType##type>, parameters, arguments)

#define __SCALEPY_SURFACE_RETURN(type, Surface, parameters, arguments)                              \
  template <class _Value>                                                                           \
  __SCALEPY_DEVICE _Value surf##type##read(Surface __surface, __SCALEPY_SURFACE_TAIL(parameters)) { \
    _Value __result;                                                                                \
    surf##type##read(&__result, __surface, __SCALEPY_LIST arguments, __mode);                       \
    return __result;                                                                                \
  }

namespace __scalepy {
template <int _Type> using __surface = surface<void, _Type>;
}

// x counts bytes. The faces of a cubemap are layers.
#define __SCALEPY_LAYERED_SURFACE(type)                                                         \
  __SCALEPY_SURFACE(type, (int __x, int __y, int __layer), (__x, __y, __layer), "a2d", "{%7,%5,%6,%6}", \
                    "r"(__x), "r"(__y), "r"(__layer))
__SCALEPY_SURFACE(1D, (int __x), (__x), "1d", "{%5}", "r"(__x))
__SCALEPY_SURFACE(2D, (int __x, int __y), (__x, __y), "2d", "{%5,%6}", "r"(__x), "r"(__y))
__SCALEPY_SURFACE(3D, (int __x, int __y, int __z), (__x, __y, __z), "3d", "{%5,%6,%7,%7}",
                  "r"(__x), "r"(__y), "r"(__z))
__SCALEPY_SURFACE(1DLayered, (int __x, int __layer), (__x, __layer), "a1d", "{%6,%5}", "r"(__x), "r"(__layer))
__SCALEPY_LAYERED_SURFACE(2DLayered)
__SCALEPY_LAYERED_SURFACE(Cubemap)
__SCALEPY_LAYERED_SURFACE(CubemapLayered)
// clang-format on
