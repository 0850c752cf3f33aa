/* Constructors for the structures of three-dimensional copies. */
#ifndef __DRIVER_FUNCTIONS_H__
#define __DRIVER_FUNCTIONS_H__

#include "driver_types.h"

static __inline__ __host__ cudaPitchedPtr make_cudaPitchedPtr(void *address, size_t pitch, size_t width,
                                                              size_t height) {
  cudaPitchedPtr pitched = {address, pitch, width, height};
  return pitched;
}

static __inline__ __host__ cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  cudaPos position = {x, y, z};
  return position;
}

static __inline__ __host__ cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  cudaExtent extent = {width, height, depth};
  return extent;
}

#endif
