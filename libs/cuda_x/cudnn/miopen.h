// Convolutions by ROCm's library, where it is present and has a fitting kernel.
#pragma once

#include "cuda_x/cudnn/convolve.h"
#include "cuda_x/cudnn/descriptors.h"

namespace scalepy::cuda_x::cudnn {

// What MIOpen declines goes to our kernels.
void convolve_by_best(Handle handle, const Convolution &convolution);

}  // namespace scalepy::cuda_x::cudnn
