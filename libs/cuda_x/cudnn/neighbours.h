// Layers whose results depend on a window of their input. The axes are images, channels, and those of space.
#pragma once

#include "cuda_x/cudnn/windows.h"

namespace scalepy::cuda_x::cudnn {

struct Pooling {
  cudnnPoolingMode_t mode;
  bool keeps_nan;
  Sizes window;
  std::vector<Slide> slides;

  bool takes_maximum() const { return mode == CUDNN_POOLING_MAX || mode == CUDNN_POOLING_MAX_DETERMINISTIC; }
};

void pool(cudaStream_t stream, const Pooling &pooling, const Tensor &y, const Tensor &x, Blend blend);
// Of equal maxima, the first gets the gradient. Only a maximum needs x.
void pool_backward(cudaStream_t stream, const Pooling &pooling, const Tensor &dx, const Tensor &dy,
                   const Tensor &x, Blend blend);

// Each result is the sum of the channels from `before` below its own to `after` above.
void sum_channels(cudaStream_t stream, const Tensor &result, const Tensor &source, int before, int after);

}  // namespace scalepy::cuda_x::cudnn
