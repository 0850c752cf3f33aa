// Operations on each element by itself, and reductions. Inputs are broadcast to the result.
#pragma once

#include <cmath>

#include "cuda_x/cudnn/tensors.h"

namespace scalepy::cuda_x::cudnn {

// Ours: the first input where the second is less than the third, and `parameter` elsewhere.
constexpr cudnnPointwiseMode_t keep_if_less = cudnnPointwiseMode_t(700);
// Ours too: gradients whose second input is what the function gave.
constexpr cudnnPointwiseMode_t sigmoid_gradient_by_result = cudnnPointwiseMode_t(701),
                               tanh_gradient_by_result = cudnnPointwiseMode_t(702),
                               elu_gradient_by_result = cudnnPointwiseMode_t(703);

// A gradient's first input is the result's gradient, and its second is what the function was given.
struct Pointwise {
  cudnnPointwiseMode_t mode = CUDNN_POINTWISE_IDENTITY;
  double first_scale = 1, second_scale = 1;
  // ReLU's slope below `least`, ELU's alpha, or the beta of softplus or swish.
  double parameter = 0;
  double least = 0, most = INFINITY;
  bool keeps_nan = true;
};

bool is_known(cudnnPointwiseMode_t mode);

void apply(cudaStream_t stream, Pointwise function, const Tensor &result, const Tensor &first,
           const Tensor &second = uniform(0), const Tensor &third = uniform(0), Blend blend = {});
void copy(cudaStream_t stream, const Tensor &result, const Tensor &source, Blend blend = {});

struct Reduction {
  cudnnReduceTensorOp_t operation = CUDNN_REDUCE_TENSOR_ADD;
  bool keeps_nan = true;
  // If not null, gets the place of each extreme among the elements that it was chosen from.
  unsigned *indices = nullptr;
};

// Along the axes at which the result's size is 1.
void reduce(cudaStream_t stream, Reduction reduction, const Tensor &result, const Tensor &source,
            Blend blend = {});

// The parameters are a probability of 1; the least and the most; or the mean and the deviation.
struct Distribution {
  cudnnRngDistribution_t kind;
  double first, second;
};

// An element depends on the seed, on the offset and on its coordinates, and not on the layout.
void draw(cudaStream_t stream, Distribution distribution, const Tensor &result, const Tensor &seed,
          const Tensor &offset);

// The numbers travel as arguments of kernels, so a graph may capture the upload.
void upload(cudaStream_t stream, int *target, const int *numbers, size_t count);

}  // namespace scalepy::cuda_x::cudnn
