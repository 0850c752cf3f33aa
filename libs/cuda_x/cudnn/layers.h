// What other parts of the classic API use of its simple layers.
#pragma once

#include "cuda_x/cudnn/descriptors.h"
#include "cuda_x/cudnn/elements.h"

namespace scalepy::cuda_x::cudnn {

Pointwise function_of(const cudnnActivationStruct *activation);

// `x` is needed only by the functions whose slope cannot be had from `y`.
void activation_gradient(cudaStream_t stream, const cudnnActivationStruct *activation, const Tensor &dx,
                         const Tensor &dy, const Tensor &y, const Tensor &x, Blend blend = {});

// A mask has a byte for each element.
void draw_mask(cudaStream_t stream, const cudnnDropoutStruct &dropout, const Tensor &mask);
void apply_mask(cudaStream_t stream, const cudnnDropoutStruct &dropout, const Tensor &y, const Tensor &x,
                const Tensor &mask);

}  // namespace scalepy::cuda_x::cudnn
