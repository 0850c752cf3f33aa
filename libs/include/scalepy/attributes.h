// Shorthands that the device headers share.
#pragma once

#include "../host_defines.h"

// Without debug information, a wrapper's instructions take the line of the call to it, so diagnostics and
// the emulator's fault reports point into the user's source.
#ifdef __CUDA__
#define __SCALEPY_INLINE inline __attribute__((always_inline, nodebug))
#else
#define __SCALEPY_INLINE inline
#endif
#define __SCALEPY_DEVICE __device__ __SCALEPY_INLINE
#define __SCALEPY_HOST_DEVICE __host__ __device__ __SCALEPY_INLINE

// Makes a function a template, so that a program's own function of the same signature replaces it instead of
// clashing with it. The parameter is not a type, so that `min<float>(a, b)` can never choose it.
#define __SCALEPY_REPLACEABLE template <int = 0>

// The host pass has to see everything that any device pass declares.
#ifdef __CUDA_ARCH__
#define __SCALEPY_DECLARED_FROM(architecture) (__CUDA_ARCH__ >= architecture)
#else
#define __SCALEPY_DECLARED_FROM(architecture) 1
#endif

// What -ftz adds to a single-precision instruction, and to the name of its builtin.
#if defined(__SCALEPY_FTZ__) && __SCALEPY_FTZ__
#define __SCALEPY_FTZ_MODIFIER ".ftz"
#define __SCALEPY_FLOAT_BUILTIN(name) __nvvm_##name##_ftz_f
#else
#define __SCALEPY_FTZ_MODIFIER ""
#define __SCALEPY_FLOAT_BUILTIN(name) __nvvm_##name##_f
#endif

// X(suffix of the intrinsic, PTX's modifier for it, arguments...)
#define __SCALEPY_ROUNDING_MODES(X, ...) \
  X(rn, ".rn", __VA_ARGS__) X(rz, ".rz", __VA_ARGS__) X(ru, ".rp", __VA_ARGS__) X(rd, ".rm", __VA_ARGS__)
