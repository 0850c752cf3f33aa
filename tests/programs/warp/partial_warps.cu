// Warps have 32 lanes in both halves of a wave of 64, and the last warp of a block may have fewer.
#include "../api/check.h"

__global__ void warps() {
  const unsigned id = threadIdx.x + blockDim.x * threadIdx.y, lane = id % 32, first = id - lane;
  const unsigned size = min(32u, blockDim.x * blockDim.y - first), mask = ~0u >> (32 - size);
  EXPECT(warpSize == 32 && __ballot_sync(mask, true) == mask);
  EXPECT(__ballot_sync(mask, lane == first / 32) == (1u << first / 32 & mask));
  EXPECT(__shfl_sync(mask, id, 0) == first && __shfl_sync(mask, id, 32 + size - 1) == first + size - 1);
  EXPECT(__shfl_up_sync(mask, id, 1) == (lane ? id - 1 : id));
  EXPECT(__all_sync(mask, id < 32) == (first == 0) && __any_sync(mask, id == 32) == (first == 32));
  EXPECT(__match_any_sync(mask, lane % 2) == (0x55555555u << lane % 2 & mask));
  EXPECT(__reduce_add_sync(mask, id) == first * size + size * (size - 1) / 2);
}

int main() {
  for (const dim3 block : {dim3(1), dim3(31), dim3(33), dim3(64), dim3(7, 11), dim3(127)})
    warps<<<2, block>>>();
  OK(cudaDeviceSynchronize());
  puts("done");
}
