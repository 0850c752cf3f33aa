/* CUDA's keywords: clang attributes in a CUDA compile, and nothing under a plain C or C++ compiler. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__CUDACC__) && defined(__SCALEPY_CUDA_SOURCE)

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
/* Clang ignores its own `managed` attribute in CUDA; an IR pass finds this section instead. */
#define __managed__ __attribute__((device, section("scalepy.managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) \
  __attribute__((cluster_dims(__VA_ARGS__), annotate("scalepy.cluster_dims", __VA_ARGS__)))
#define __maxnreg__(count) __attribute__((annotate("scalepy.maxnreg", count)))
#define __device_builtin_texture_type__ __attribute__((device_builtin_texture_type))
#define __device_builtin_surface_type__ __attribute__((device_builtin_surface_type))
#define __local_maxnreg__(count)
#define __block_size__(...) __attribute__((unavailable("__block_size__ is not supported")))
#define __nv_pure__ __attribute__((pure))
#define __annotate__(attribute) __attribute__((attribute))
/* __noinline__ is a keyword of clang's CUDA mode. A macro would break libstdc++'s own use of the name. */

#else

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#ifndef __shared__
#define __shared__
#endif
#ifndef __constant__
#define __constant__
#endif
#ifndef __managed__
#define __managed__
#endif
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(count)
#define __local_maxnreg__(count)
#define __block_size__(...)
#define __device_builtin_texture_type__
#define __device_builtin_surface_type__
#define __nv_pure__
#define __annotate__(attribute)

#endif

#define __location__(space) __annotate__(space)
#define __export__
#define __import__

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))
#define __thread__ __thread
#define __device_builtin__
#define __cudart_builtin__

/* Whether the target is sm_100a or the like, and whether it is of the family of sm_100f or the like. */
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#ifdef __CUDA_ARCH_SPECIFIC__
#define __CUDA_HAS_ARCH_SPECIFIC(capability) (__CUDA_ARCH_SPECIFIC__ == 10 * (capability))
#else
#define __CUDA_HAS_ARCH_SPECIFIC(capability) 0
#endif
#ifdef __CUDA_ARCH_FAMILY_SPECIFIC__
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(capability)            \
  (__CUDA_ARCH_FAMILY_SPECIFIC__ / 100 == (capability) / 10 && \
   __CUDA_ARCH_FAMILY_SPECIFIC__ >= 10 * (capability))
#else
#define __CUDA_HAS_ARCH_FAMILY_SPECIFIC(capability) 0
#endif

#define CUDART_DEVICE __device__

#ifndef CUDARTAPI
#define CUDARTAPI
#endif
#define CUDARTAPI_CDECL

#endif
