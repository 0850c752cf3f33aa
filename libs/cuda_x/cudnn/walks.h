// How a kernel goes through the elements of several tensors together, whatever their layouts.
#pragma once

#include <span>

#include "cuda_x/cudnn/tensors.h"

namespace scalepy::cuda_x::cudnn {

// Divides numbers below 2^31 by a multiplication.
struct Divider {
  unsigned divisor = 1, multiplier = 0, shift = 0;

  Divider() = default;
  explicit Divider(long by);

#ifdef __CUDACC__
  // Leaves the quotient, and gives the remainder.
  __device__ int take(unsigned &number) const {
    const unsigned quotient = (__umulhi(number, multiplier) + number) >> shift;
    const unsigned remainder = number - quotient * divisor;
    number = quotient;
    return remainder;
  }
#endif
};

// Throws if our kernels cannot count that far.
int as_index(long number);

struct Axis {
  long size;
  Sizes strides;  // of each tensor
};

// Those of `sizes`, in the order of the first tensor's memory from the inside, merged where that is possible.
std::vector<Axis> merged_axes(const Sizes &sizes, std::span<const Tensor> tensors);

template <int Count> struct Walk {
  int rank = 0;
  unsigned length = 1;
  Divider sizes[CUDNN_DIM_MAX];
  long strides[CUDNN_DIM_MAX][Count] = {};

  Walk(const Sizes &walked, std::span<const Tensor> tensors) {
    for (const Axis &axis : merged_axes(walked, tensors)) {
      sizes[rank] = Divider(axis.size);
      length = as_index(length * axis.size);
      std::copy_n(axis.strides.begin(), Count, strides[rank++]);
    }
  }
};

}  // namespace scalepy::cuda_x::cudnn
