// Arrays, and the runtime's way to describe a texel.
#pragma once

#include "cudart/functions.h"

namespace scalepy::cudart {

struct TexelFormat {
  CUarray_format format;
  unsigned channels;
};

TexelFormat format_of(const cudaChannelFormatDesc &description);
cudaChannelFormatDesc description_of(CUarray_format format, unsigned channels);

CUDA_ARRAY3D_DESCRIPTOR shape_of(cudaArray_const_t array);
size_t texel_bytes(cudaArray_const_t array);

}  // namespace scalepy::cudart
