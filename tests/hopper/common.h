#pragma once

#include <cuda.h>

#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int result_words = 4096;

__host__ __device__ inline unsigned mixed(unsigned number) {
  number *= 2654435761u;
  return (number ^ number >> 15) * 2246822519u;
}

__device__ inline unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

inline unsigned *cleared_results() {
  static unsigned *results;
  if (!results) cudaMalloc(&results, 4 * result_words);
  cudaMemset(results, 0, 4 * result_words);
  return results;
}

// Prints a digest of the words, after whatever the line has so far.
inline void show(const unsigned *words) {
  std::vector<unsigned> copy(result_words);
  const cudaError_t error = cudaMemcpy(copy.data(), words, 4 * result_words, cudaMemcpyDeviceToHost);
  unsigned digest = 0;
  for (const unsigned word : copy) digest = mixed(digest + word + 1);
  error ? printf(" %s", cudaGetErrorName(error)) : printf(" %08x", digest);
}
