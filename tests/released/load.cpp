// Runs `extern "C" __global__ void answer(int *value) { *value = 42; }` from the fat binary that is named.
#include <cuda_runtime.h>

#include <cstdio>

int main(int, char **arguments) {
  cudaLibrary_t library;
  cudaKernel_t kernel;
  int *value;
  void *parameters[] = {&value};
  return cudaMallocManaged(&value, sizeof *value) ||
         cudaLibraryLoadFromFile(&library, arguments[1], nullptr, nullptr, 0, nullptr, nullptr, 0) ||
         cudaLibraryGetKernel(&kernel, library, "answer") ||
         cudaLaunchKernel((const void *)kernel, 1, 1, parameters, 0, nullptr) || cudaDeviceSynchronize() ||
         printf("%d\n", *value) < 0;
}
