// The runtime's descriptions of a copy, as the driver's and back.
#pragma once

#include "cudart/functions.h"

namespace scalepy::cudart {

CUDA_MEMCPY3D driver_copy(void *target, const void *source, size_t bytes, cudaMemcpyKind kind);
CUDA_MEMCPY3D driver_copy(const cudaMemcpy3DParms &copy);
cudaMemcpy3DParms runtime_copy(const CUDA_MEMCPY3D &copy);

// The device's end of a copy to or from a variable.
void *target_symbol(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);
void *source_symbol(const void *symbol, size_t bytes, size_t offset, cudaMemcpyKind kind);

}  // namespace scalepy::cudart
