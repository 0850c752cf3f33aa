// The arithmetic of the reductions.
#pragma once

#include <nccl.h>

#include <cstdint>

namespace scalepy::cuda_x::nccl {

// A run of `count` elements from each rank, one after the other.
struct Contributions {
  const void *runs;
  const uint64_t *weights;  // null, or for each rank an element at the start of a word
  int ranks;
  size_t count;
};

// Takes the ranks in order, so a result never varies. Narrow floats are rounded once, at the end.
void combine(cudaStream_t stream, ncclDataType_t type, ncclRedOp_t operation, Contributions from,
             void *target);

void store_word(cudaStream_t stream, uint64_t *target, uint64_t value);

}  // namespace scalepy::cuda_x::nccl
