// Three ways to transpose a matrix, for `scalepy profile examples/transpose.cu` to tell apart.
#include <nvtx3/nvToolsExt.h>

#include <cstdio>
#include <numeric>
#include <vector>

constexpr int size = 64, tile = 32;
__device__ float trace;

__global__ void direct(float *out, const float *in) {
  int x = blockIdx.x * tile + threadIdx.x, y = blockIdx.y * tile + threadIdx.y;
  float value = in[y * size + x];
  out[x * size + y] = value;
}

template <int Padding> __global__ void tiled(float *out, const float *in) {
  __shared__ float part[tile][tile + Padding];
  int left = blockIdx.x * tile, top = blockIdx.y * tile;
  part[threadIdx.y][threadIdx.x] = in[(top + threadIdx.y) * size + left + threadIdx.x];
  __syncthreads();
  float value = part[threadIdx.x][threadIdx.y];
  if (left + threadIdx.y == top + threadIdx.x) atomicAdd(&trace, value);
  out[(left + threadIdx.y) * size + top + threadIdx.x] = value;
}

int main() {
  std::vector<float> matrix(size * size), result(size * size);
  std::iota(matrix.begin(), matrix.end(), 0.f);
  const size_t bytes = matrix.size() * sizeof(float);
  float *in, *out;
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);
  int wrong = 0;
  for (auto kernel : {direct, tiled<0>, tiled<1>}) {
    nvtxRangePushA("transpose");
    cudaMemset(out, 0, bytes);
    kernel<<<dim3(size / tile, size / tile), dim3(tile, tile)>>>(out, in);
    cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost);
    nvtxRangePop();
    for (int i = 0; i < size * size; i++) wrong += result[i] != matrix[i % size * size + i / size];
  }
  cudaFree(in);
  cudaFree(out);
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}
