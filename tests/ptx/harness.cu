// Runs the statements that execution.py writes to statements.h. Usage: harness INPUT OUTPUT
#include <cstdio>
#include <vector>

constexpr int samples = 256, result_bytes = 32;

// A statement reads its operands from %0 and writes to %1. %2 and %3 are 16 bytes of shared and local memory.
#define STATEMENT(number, text)                                                              \
  asm volatile(text ::"l"(input + threadIdx.x), "l"(output + (number * samples + threadIdx.x) * result_bytes), \
               "l"(__cvta_generic_to_shared(shared + threadIdx.x)), "l"(__cvta_generic_to_local(&local))       \
               : "memory");
#define KERNEL(name, statements)                                        \
  __global__ void name(const unsigned long long *input, char *output) { \
    __shared__ uint4 shared[samples];                                   \
    uint4 local;                                                        \
    statements                                                          \
  }
#include "statements.h"

int main(int argc, char **argv) {
  FILE *input_file, *output_file;
  if (argc != 3 || !(input_file = fopen(argv[1], "rb")) || !(output_file = fopen(argv[2], "wb"))) return 2;
  std::vector<char> operands(1 << 20), results(statement_count * samples * result_bytes);
  operands.resize(fread(operands.data(), 1, operands.size(), input_file));
  unsigned long long *input;
  char *output;
  cudaMalloc(&input, operands.size());
  cudaMalloc(&output, results.size());
  cudaMemcpy(input, operands.data(), operands.size(), cudaMemcpyHostToDevice);
  cudaMemset(output, 0, results.size());
  for (const auto kernel : kernels) kernel<<<1, samples>>>(input, output);
  cudaMemcpy(results.data(), output, results.size(), cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    fprintf(stderr, "%s\n", cudaGetErrorName(error));
    return 1;
  }
  fwrite(results.data(), 1, results.size(), output_file);
  return fclose(output_file);
}
