// The descriptors of recurrent networks, and the layout of their weights.
#pragma once

#include "cuda_x/cudnn/descriptors.h"

struct cudnnRNNStruct {
  cudnnRNNAlgo_t algorithm;
  cudnnRNNMode_t mode;
  cudnnRNNBiasMode_t biases;
  cudnnDirectionMode_t direction;
  cudnnRNNInputMode_t input_mode;
  cudnnDataType_t type, arithmetic;
  cudnnMathType_t math;
  int inputs, hidden, projected, layers;
  cudnnDropoutDescriptor_t dropout_descriptor;
  uint32_t flags;
  cudnnDropoutStruct dropout;

  cudnnRNNClipMode_t clip;
  cudnnNanPropagation_t nans;
  double least, most;

  int directions() const { return direction == CUDNN_BIDIRECTIONAL ? 2 : 1; }
  int gates() const { return mode == CUDNN_LSTM ? 4 : mode == CUDNN_GRU ? 3 : 1; }
  bool projects() const { return projected < hidden; }
  long inputs_of(int layer) const { return layer == 0 ? inputs : long(projected) * directions(); }
};

struct cudnnRNNDataStruct {
  cudnnDataType_t type;
  cudnnRNNDataLayout_t layout;
  int steps, width;
  std::vector<int> lengths;
  double padding;
};

namespace scalepy::cuda_x::cudnn {

using Network = const cudnnRNNStruct *;
using Sequences = const cudnnRNNDataStruct *;

// Hands out the consecutive parts of a block of memory. With a null block, it only counts.
struct Parts {
  char *block;
  size_t bytes = 0;

  Tensor take(Type type, const Sizes &sizes, size_t alignment = 1) {
    Tensor part = packed(type, sizes);
    bytes = (bytes + alignment - 1) / alignment * alignment;
    if (block) part.data = block + bytes;
    bytes += part.bytes();
    return part;
  }
};

// Of one direction of one layer. Those that it lacks have no rows.
struct Weights {
  Tensor input, feedback, projection, input_bias, feedback_bias;
};

// All the matrices come before all the biases, as in NVIDIA's layout.
std::vector<Weights> weights_of(Network network, Type type, Parts &parts);
size_t weight_bytes(Network network);

}  // namespace scalepy::cuda_x::cudnn
