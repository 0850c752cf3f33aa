// Convolutions and products of matrices, for tensors of any layout and type.
#pragma once

#include "cuda_x/cudnn/windows.h"

namespace scalepy::cuda_x::cudnn {

// The tensor that is computed from the other two.
enum class Wanted { y, x, w };

// The axes are images (or filters), channels, and those of space. The sizes imply the number of groups.
struct Convolution {
  Wanted wanted;
  Tensor x, w, y;
  std::vector<Slide> slides;
  bool flips_filter;
  Blend blend = {};

  // Throws if the sizes don't fit together.
  void check() const;
  int groups() const { return x.sizes[1] / w.sizes[1]; }
};

void convolve(cudaStream_t stream, const Convolution &convolution);

// The axes before the last two are batches, to which the factors are broadcast or repeated in groups.
void multiply_matrices(cudaStream_t stream, const Tensor &c, const Tensor &a, const Tensor &b,
                       Blend blend = {});

// `source` is broadcast, and where its size divides the result's, each of its elements fills a run.
void spread(cudaStream_t stream, Tensor result, Tensor source);

}  // namespace scalepy::cuda_x::cudnn
