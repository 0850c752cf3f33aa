// Layers that first measure groups of elements: softmax, and every normalisation by mean and variance.
// A group's measures have size 1 along the axes that it spans.
#pragma once

#include "cuda_x/cudnn/tensors.h"

namespace scalepy::cuda_x::cudnn {

// `totals` gets the logarithm of each group's sum of exponentials.
void softmax(cudaStream_t stream, bool as_logarithm, const Tensor &y, const Tensor &totals, const Tensor &x,
             Blend blend);

// An inverse deviation is 1 / sqrt(variance + epsilon). Without centring, the mean is uniform(0).
struct Moments {
  Tensor mean, inverse_deviation;
};

void invert_deviation(cudaStream_t stream, const Tensor &result, const Tensor &variance,
                      const Tensor &epsilon);

// Averages over batches, which a measurement moves by the share `momentum`. The variance is the unbiased one.
struct Running {
  Tensor momentum = uniform(0), mean = uniform(0), variance = uniform(0), next_mean = uniform(0),
         next_variance = uniform(0);
};

// Moments with memory of their own, in the precision of the arithmetic.
class Measured : public Moments {
 public:
  Measured(cudaStream_t stream, const Sizes &groups, const Tensor &x, bool is_centred, const Tensor &epsilon,
           const Running &running = {});

 private:
  Temporary memory_;
};

void normalise(cudaStream_t stream, const Tensor &y, const Tensor &x, const Moments &moments,
               const Tensor &scale, const Tensor &bias, Blend blend = {});

// The moments are x's own. A gradient that is not wanted is uniform(0).
struct Gradients {
  Tensor x, scale, bias;
  Blend of_x = {}, of_parameters = {};
};

void normalise_backward(cudaStream_t stream, const Gradients &gradients, const Tensor &dy, const Tensor &x,
                        const Moments &moments, bool is_centred, const Tensor &scale);

}  // namespace scalepy::cuda_x::cudnn
