// Prints the speed of cublasSgemm at 4096. Run it with and without SCALEPY_LIBRARIES=own. Link with -lcublas.
#include <cublas_v2.h>

#include <algorithm>
#include <cstdio>

constexpr int size = 4096;

__global__ void fill(float *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x % 7 - 3.0f;
}

int main() {
  float *a, *c, times[9];
  const float one = 1, zero = 0;
  cublasHandle_t handle;
  cudaEvent_t start, end;
  if (cublasCreate(&handle) || cudaEventCreate(&start) || cudaEventCreate(&end)) return 1;
  if (cudaMalloc(&a, 4 * size * size) || cudaMalloc(&c, 4 * size * size)) return 1;
  fill<<<size * size / 256, 256>>>(a);
  for (float &time : times) {
    cudaEventRecord(start);
    if (cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, &one, a, size, a, size, &zero, c,
                    size))
      return 1;
    if (cudaEventRecord(end) || cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end))
      return 1;
  }
  std::sort(times, times + 9);
  printf("%.1f TFLOP/s\n", 2e-9 * size * size * size / times[4]);
}
