// Prints the speed of cuBLAS's products at 4096. Run it with and without SCALEPY_LIBRARIES=own. Link with
// -lcublas.
#include <cublas_v2.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cstdio>

constexpr int size = 4096;

template <class T> __global__ void fill(T *values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] = threadIdx.x % 7 - 3.0f;
}

template <class T> bool measure(const char *name, cudaDataType type) {
  T *a, *c;
  float times[9];
  const float one = 1, zero = 0;
  cublasHandle_t handle;
  cudaEvent_t start, end;
  if (cublasCreate(&handle) || cudaEventCreate(&start) || cudaEventCreate(&end)) return false;
  if (cudaMalloc(&a, 2 * sizeof(T) * size * size) || cudaMalloc(&c, sizeof(T) * size * size)) return false;
  fill<<<2 * size * size / 256, 256>>>(a);
  for (int layouts = 0; layouts < 4; ++layouts) {
    for (float &time : times) {
      cudaEventRecord(start);
      if (cublasGemmEx(handle, cublasOperation_t(layouts / 2), cublasOperation_t(layouts % 2), size, size,
                       size, &one, a, type, size, a + size * size, type, size, &zero, c, type, size,
                       CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT))
        return false;
      if (cudaEventRecord(end) || cudaEventSynchronize(end) || cudaEventElapsedTime(&time, start, end))
        return false;
    }
    std::sort(times, times + 9);
    printf("%s %c%c: %.1f TFLOP/s\n", name, "NT"[layouts / 2], "NT"[layouts % 2],
           2e-9 * size * size * size / times[4]);
  }
  return true;
}

int main() { return !(measure<float>("float", CUDA_R_32F) && measure<__half>("half", CUDA_R_16F)); }
