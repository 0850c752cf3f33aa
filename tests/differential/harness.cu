// Runs the kernels that kernels.py writes to kernels.h. Usage: harness OUTPUT
#include <cstdio>
#include <vector>

using u32 = unsigned;
using u64 = unsigned long long;
constexpr int threads = 96, blocks = 2;

__device__ u32 mix(u32 x) { return x = (x ^ x >> 15) * 0x2c1b3c6du, x ^ x >> 13; }
__device__ __noinline__ u32 called(u32 a, u32 *b) { return *b += a % 7, a * 33 ^ *b; }
// The bits of a NaN are not specified.
__device__ u32 bits(float x) { return x == x ? __float_as_uint(x) : 1; }
__device__ u64 bits(double x) { return x == x ? __double_as_longlong(x) : 1; }
__device__ u32 lane_in(u32 mask, u32 wanted) {
  return mask >> wanted % 32 & 1 ? wanted % 32 : __ffs(mask) - 1;
}

#define BEGIN(name)                                                                            \
  __global__ void name(const u32 *input, u64 *output) {                                        \
    __shared__ u32 shared[threads];                                                            \
    const u32 id = blockIdx.x * threads + threadIdx.x, m0 = ~0u;                               \
    u32 u0 = input[id], u1 = mix(u0), u2 = id, u3 = input[blockIdx.x], local[4] = {u1, 1, u0}; \
    u64 w0 = u64(u1) * u0, w1 = u0 % 5;                                                        \
    float f0 = int(u0) >> 20, f1 = __uint_as_float(u1);                                        \
    double d0 = int(u1), d1 = __longlong_as_double(w0);                                        \
    shared[threadIdx.x] = u1;                                                                  \
    __syncthreads();
#define END                                                                                            \
  u64 sum = 0;                                                                                         \
  const u64 parts[] = {u0, u1, u2, u3, w0, w1, bits(f0), bits(f1), bits(d0), bits(d1), local[id % 4]}; \
  for (const u64 part : parts) sum = (sum ^ sum >> 29) * 0x100000001b3ull + part;                      \
  output[id] = sum;                                                                                    \
  }

#include "kernels.h"

int main(int argc, char **argv) {
  constexpr int size = threads * blocks;
  const u32 edges[] = {0, 1, 31, 32, 255, 0x7fffffff, 0x80000000, ~0u};
  std::vector<u32> operands(size);
  u32 state = 1, *input;
  for (int i = 0; i < size; i++)
    operands[i] = i % 5 == 4 ? edges[i / 5 % 8] : state = state * 1664525 + 1013904223;
  std::vector<u64> results(size * (sizeof kernels / sizeof *kernels));
  u64 *output;
  cudaMalloc(&input, size * sizeof(u32));
  cudaMalloc(&output, results.size() * sizeof(u64));
  cudaMemcpy(input, operands.data(), size * sizeof(u32), cudaMemcpyHostToDevice);
  for (const auto &kernel : kernels) kernel<<<blocks, threads>>>(input, output + (&kernel - kernels) * size);
  cudaMemcpy(results.data(), output, results.size() * sizeof(u64), cudaMemcpyDeviceToHost);
  FILE *file = argc == 2 && cudaGetLastError() == cudaSuccess ? fopen(argv[1], "wb") : nullptr;
  return !file || !fwrite(results.data(), sizeof(u64), results.size(), file) || fclose(file);
}
