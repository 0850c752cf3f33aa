// flags: -DNDEBUG -rdc=true
// What CMake passes for a Release build with separable compilation.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>

#include <cstdio>
#include <cuda/std/cassert>

static __device__ int values[4];
static __constant__ int factor;

__global__ void fill() {
  _CCCL_VERIFY(threadIdx.x < 4, "four threads");
  values[threadIdx.x] = factor * threadIdx.x;
}

int main() {
  int seven = 7, copy[4], grid = 0, block = 0;
  cudaMemcpyToSymbol(factor, &seven, sizeof seven);
  fill<<<1, 4>>>();
  cudaMemcpyFromSymbol(copy, values, sizeof copy);
  const thrust::device_vector<int> vector(copy, copy + 4);
  printf("sum %d\n", thrust::reduce(vector.begin(), vector.end()));
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, fill, 0, 128);
  printf("block %d, grid %s\n", block, grid > 0 ? "positive" : "empty");
}
