// Calls the functions that catalogue.py writes to calls.h. Usage: harness INPUT OUTPUT
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>
#include <cstring>
#include <vector>

constexpr int samples = 512;
using Slot = unsigned long long;

template <class T> __device__ T read(const Slot *input, int column) {
  T value;
  memcpy((void *)&value, input + column * samples + threadIdx.x, sizeof value);
  return value;
}

template <class T> __device__ void write(Slot *output, int number, T value) {
  Slot slot = 0;
  memcpy(&slot, &value, sizeof value);
  output[number * samples + threadIdx.x] = slot;
}

#ifdef __clang__
#define IF_NVCC(theirs, ours) ours
#else
#define IF_NVCC(theirs, ours) theirs
#endif

#include "calls.h"

int main(int argc, char **argv) {
  FILE *input_file, *output_file;
  if (argc != 3 || !(input_file = fopen(argv[1], "rb")) || !(output_file = fopen(argv[2], "wb"))) return 2;
  std::vector<Slot> operands(1 << 17), results(call_count * samples);
  operands.resize(fread(operands.data(), sizeof(Slot), operands.size(), input_file));
  Slot *input, *output;
  cudaMalloc(&input, operands.size() * sizeof(Slot));
  cudaMalloc(&output, results.size() * sizeof(Slot));
  cudaMemcpy(input, operands.data(), operands.size() * sizeof(Slot), cudaMemcpyHostToDevice);
  for (const auto kernel : kernels) kernel<<<1, samples>>>(input, output);
  cudaMemcpy(results.data(), output, results.size() * sizeof(Slot), cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    fprintf(stderr, "%s\n", cudaGetErrorName(error));
    return 1;
  }
  fwrite(results.data(), sizeof(Slot), results.size(), output_file);
  return fclose(output_file);
}
