#pragma once

#include "cuda_x/cublas/tiles.h"

namespace scalepy::cuda_x::dense {

// All three matrices are of floats.
void multiply_floats(cudaStream_t stream, const TiledProduct &product);

}  // namespace scalepy::cuda_x::dense
