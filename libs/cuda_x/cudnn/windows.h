// How a filter or a pool moves over an image.
#pragma once

#include "cuda_x/cudnn/tensors.h"

namespace scalepy::cuda_x::cudnn {

// Along one axis, the tap `t` of the output `o` reads the input at o * stride + t * dilation - padding.
struct Slide {
  int padding = 0, stride = 1, dilation = 1;

  long outputs(long inputs, long taps, long padding_after) const {
    const long room = inputs + padding + padding_after - (taps - 1) * dilation - 1;
    require(room >= 0);
    return room / stride + 1;
  }
};

// Kernels work in three dimensions: depth, height and width. Fewer have axes of size 1 put before them.
template <class T> std::array<T, 3> in_three_dimensions(const std::vector<T> &values, T filler) {
  require(values.size() <= 3, Problem::not_supported);
  std::array<T, 3> all = {filler, filler, filler};
  std::copy(values.begin(), values.end(), all.end() - values.size());
  return all;
}

inline Tensor in_three_dimensions(Tensor images) {
  require(images.rank() >= 3);
  require(images.rank() <= 5, Problem::not_supported);
  while (images.rank() < 5) images = images.with_axis(2);
  return images;
}

}  // namespace scalepy::cuda_x::cudnn
