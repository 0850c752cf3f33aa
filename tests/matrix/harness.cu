// Runs the matrix instructions that forms.py writes to forms.h. Usage: harness BLOCKS INPUT OUTPUT
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr int threads = 64, thread_words = 32, warp_words = 32 * thread_words;
constexpr int block_words = threads * thread_words;

constexpr int form_count = 0
#define FORM(number, text) +1
#include "forms.h"
#undef FORM
    ;

// One row of blocks for each form.
__global__ void run(const unsigned *input, unsigned *output) {
  __shared__ __align__(128) unsigned copy[block_words];
  const int block = (blockIdx.y * gridDim.x + blockIdx.x) * block_words;
  for (int word = threadIdx.x; word < block_words; word += threads) copy[word] = input[block + word];
  __syncthreads();

  const int own = block + threadIdx.x * thread_words, warp = threadIdx.x / 32 * warp_words;
  const unsigned *memory = input + block + warp;
  const unsigned *row = copy + warp + threadIdx.x * 37 % 256 * 4;
  switch (blockIdx.y) {
#define FORM(number, text)                                                                                 \
  case number:                                                                                             \
    asm volatile(text ::"l"(input + own), "l"(output + own), "l"(memory), "l"(output + block + warp),      \
                 "l"(__cvta_generic_to_shared(copy + warp)), "l"(row), "l"(__cvta_generic_to_shared(row)), \
                 "l"(__cvta_generic_to_global(memory))                                                     \
                 : "memory");                                                                              \
    break;
#include "forms.h"
  }
}

int main(int argc, char **argv) {
  FILE *input_file, *output_file;
  if (argc != 4 || !(input_file = fopen(argv[2], "rb")) || !(output_file = fopen(argv[3], "wb"))) return 2;
  const int blocks = atoi(argv[1]);
  const size_t size = sizeof(unsigned) * form_count * blocks * block_words;
  std::vector<char> bytes(size);
  if (fread(bytes.data(), 1, size, input_file) != size) return 2;

  unsigned *input, *output;
  cudaMalloc(&input, size);
  cudaMalloc(&output, size);
  cudaMemcpy(input, bytes.data(), size, cudaMemcpyHostToDevice);
  cudaMemset(output, 0, size);
  run<<<dim3(blocks, form_count), threads>>>(input, output);
  cudaMemcpy(bytes.data(), output, size, cudaMemcpyDeviceToHost);
  if (const cudaError_t error = cudaGetLastError()) {
    fprintf(stderr, "%s\n", cudaGetErrorName(error));
    return 1;
  }
  fwrite(bytes.data(), 1, size, output_file);
  return fclose(output_file);
}
