// One step of a recurrent layer, between its products of matrices. All arrays are packed, and of one type.
#pragma once

#include "cuda_x/cudnn/tensors.h"

namespace scalepy::cuda_x::cudnn {

struct CellStep {
  cudnnRNNMode_t mode;
  int gate_count, time, batch, hidden, projected;
  double least, most;  // of an LSTM's memory
  const int *lengths;

  // For each sequence and gate: the terms from the input, which become the gates' values, and from the state.
  void *gates, *feedback;
  void *state, *memory, *next_state, *next_memory;
  // What is to be projected, if anything. The projection is then added to the next state.
  void *output;
};

// The gradients of the state and of the memory are moved one step back, but for the feedback's share.
struct CellGradients {
  void *gates, *feedback, *state, *memory, *output;
};

// Past a sequence's end, its state and memory stay as they are.
void step_forward(cudaStream_t stream, Type type, const CellStep &step);
void step_backward(cudaStream_t stream, Type type, const CellStep &step, const CellGradients &gradients);

}  // namespace scalepy::cuda_x::cudnn
