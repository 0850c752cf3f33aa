// Runs the kernels that kernels.py writes to kernels.h, and prints a digest of each launch's results.
// With an argument, it adds launches that differ from the usual one in a single respect, and repeats that one
// until each rival has had its turn.
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

using u32 = unsigned;
using u64 = unsigned long long;
constexpr int room = MOST_THREADS;

struct Fields {
  short bias;
  u32 count;
  float scale;
  double weight;
};

// The bits of a NaN are not specified.
__device__ u32 bits(float x) { return x == x ? __float_as_uint(x) : 1; }
__device__ u64 bits(double x) { return x == x ? __double_as_longlong(x) : 1; }
__device__ u32 mix(u32 x) { return x = (x ^ x >> 15) * 0x2c1b3c6du, x ^ x >> 13; }

#define PARAMETERS                                                                                        \
  const u32 *input, float *a, float *b, u32 *output, u32 n, int small, u32 zero, float scale, float tiny, \
      float one, double wide, Fields fields
using Kernel = void(PARAMETERS);

#define BEGIN(name)                                                                    \
  __global__ void name(PARAMETERS) {                                                   \
    const u32 id = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; \
    if (id >= n) return;                                                               \
    a += 4ull * id, b += 4ull * id;                                                    \
    u32 u0 = mix(id), u1 = id;                                                         \
    float f0 = (int(u0) >> 12) / 65536.f, f1 = __uint_as_float(u0);                    \
    double d0 = f0;
#define END                                                                       \
  output[id] = mix(mix(mix(u0) + u1) + bits(f0)) + bits(f1) * 3 + bits(d0) % ~0u; \
  }

#include "kernels.h"

__global__ void fill(u32 *input, float *a, float *b, u32 *output) {
  const u32 id = blockIdx.x * blockDim.x + threadIdx.x;
  input[id % 64] = mix(id % 64);
  output[id] = 0;
  for (u32 i = 4 * id; i < 4 * id + 4; i++) a[i] = (int(mix(i)) >> 10) / 1e5f, b[i] = (mix(~i) >> 8) / 3e6f;
}

__global__ void digest(const float *a, const float *b, const u32 *output, u32 *sum) {
  const u32 id = blockIdx.x * blockDim.x + threadIdx.x;
  u32 own = mix(output[id] + id);
  for (u32 i = 4 * id; i < 4 * id + 4; i++) own = mix(mix(own + bits(a[i])) + bits(b[i]));
  own = __reduce_add_sync(~0u, own);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, own);
}

int main(int argc, char **) {
  enum {
    usual,
    same_arrays,
    misaligned,
    fewer,
    other_count,
    other_scale,
    other_field,
    other_grid,
    cases = 72
  };
  u32 *input, *output, *sums;
  float *a, *b;
  std::vector<u32> results(sizeof kernels / sizeof *kernels * cases);
  cudaMalloc(&input, 64 * sizeof *input);
  cudaMalloc(&output, room * sizeof *output);
  cudaMalloc(&a, 4 * room * sizeof *a);
  cudaMalloc(&b, 4 * room * sizeof *b);
  cudaMalloc(&sums, results.size() * sizeof *sums);
  cudaMemset(sums, 0, results.size() * sizeof *sums);
  for (const auto &kernel : kernels) {
    const int number = &kernel - kernels;
    // Variants fold the blocks of a large grid or join its small ones, and divide those of a small grid.
    const dim3 shapes[] = {32, 64, 128, {5, 3}, {48, 6}}, shape = shapes[number % 5];
    const u32 threads = shape.x * shape.y, n = (number % 4 == 1 ? 9000 : room) - 1000 - number;
    const u32 blocks = (n + threads - 1) / threads;
    for (int is = usual; is < (argc > 1 ? cases : 1); is++) {
      fill<<<room / 256, 256>>>(input, a, b, output);
      kernel<<<blocks - (is == other_grid), shape>>>(
          input, a + (is == misaligned), is == same_arrays ? a : b, output, n - (is == fewer),
          3 + number % 4 + (is == other_count), 0, is == other_scale ? 1.7000002f : 1.7f, 1e-39f, 1, 0.3,
          {short(is == other_field ? 4 : -4), 9, -2.3f, 1e-3});
      digest<<<room / 256, 256>>>(a, b, output, sums + number * cases + is);
    }
  }
  cudaMemcpy(results.data(), sums, results.size() * sizeof *sums, cudaMemcpyDeviceToHost);
  for (size_t i = 0; i < results.size(); i++) printf("%zu %zu %08x\n", i / cases, i % cases, results[i]);
  return cudaGetLastError();
}
