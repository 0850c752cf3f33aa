// `texture<>` and `surface<>` variables, which CUDA 12 removed, and the overloads that bind them.
// In device code, such a variable is the 64-bit object that was last bound to it.
#pragma once

#include "../../channel_descriptor.h"

// Programs for later versions have their own uses for these names, which then yield.
namespace __scalepy_yielding {

template <class T, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __device_builtin_texture_type__ texture : textureReference {
  __host__ texture(int normalize = 0, cudaTextureFilterMode filter = cudaFilterModePoint,
                   cudaTextureAddressMode addressing = cudaAddressModeClamp,
                   cudaChannelFormatDesc format = cudaCreateChannelDesc<T>())
      : textureReference() {
    normalized = normalize;
    filterMode = filter;
    addressMode[0] = addressMode[1] = addressMode[2] = addressing;
    channelDesc = format;
    __readMode = Mode;
  }
};

template <class T, int Shape = cudaSurfaceType1D>
struct __device_builtin_surface_type__ surface : surfaceReference {
  __host__ surface(cudaChannelFormatDesc format = cudaCreateChannelDesc<T>()) { channelDesc = format; }
};

}  // namespace __scalepy_yielding
using namespace __scalepy_yielding;

static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                          const void *address, const cudaChannelFormatDesc &format,
                                          size_t bytes = ~0u) {
  return cudaBindTexture(offset, &reference, address, &format, bytes);
}

static inline cudaError_t cudaBindTexture(size_t *offset, const textureReference &reference,
                                          const void *address, size_t bytes = ~0u) {
  return cudaBindTexture(offset, &reference, address, &reference.channelDesc, bytes);
}

static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                            const void *address, const cudaChannelFormatDesc &format,
                                            size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, address, &format, width, height, pitch);
}

static inline cudaError_t cudaBindTexture2D(size_t *offset, const textureReference &reference,
                                            const void *address, size_t width, size_t height, size_t pitch) {
  return cudaBindTexture2D(offset, &reference, address, &reference.channelDesc, width, height, pitch);
}

static inline cudaError_t cudaBindTextureToArray(const textureReference &reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc &format) {
  return cudaBindTextureToArray(&reference, array, &format);
}

static inline cudaError_t cudaBindTextureToArray(const textureReference &reference, cudaArray_const_t array) {
  return cudaBindTextureToArray(&reference, array, &reference.channelDesc);
}

static inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &reference,
                                                          cudaMipmappedArray_const_t mipmap,
                                                          const cudaChannelFormatDesc &format) {
  return cudaBindTextureToMipmappedArray(&reference, mipmap, &format);
}

static inline cudaError_t cudaBindTextureToMipmappedArray(const textureReference &reference,
                                                          cudaMipmappedArray_const_t mipmap) {
  return cudaBindTextureToMipmappedArray(&reference, mipmap, &reference.channelDesc);
}

static inline cudaError_t cudaUnbindTexture(const textureReference &reference) {
  return cudaUnbindTexture(&reference);
}

static inline cudaError_t cudaGetTextureAlignmentOffset(size_t *offset, const textureReference &reference) {
  return cudaGetTextureAlignmentOffset(offset, &reference);
}

static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array,
                                                 const cudaChannelFormatDesc &format) {
  return cudaBindSurfaceToArray(&reference, array, &format);
}

static inline cudaError_t cudaBindSurfaceToArray(const surfaceReference &reference, cudaArray_const_t array) {
  return cudaBindSurfaceToArray(&reference, array, &reference.channelDesc);
}
