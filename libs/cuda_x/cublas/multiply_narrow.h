#pragma once

#include "cuda_x/cublas/tiles.h"

namespace scalepy::cuda_x::dense {

// Both factors are of halves or of bfloats, and C of the same or of floats; or they are of bytes, and C of
// ints. Returns whether there is a kernel for them on this GPU.
bool multiply_narrow(cudaStream_t stream, const TiledProduct &product);

}  // namespace scalepy::cuda_x::dense
