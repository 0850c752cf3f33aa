// Runs the kernels that kernels.py writes to kernels.h. Usage: harness OUTPUT
//
// A block has three warps, so that on wave64 one wave is whole and the other is not.
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int threads = 96, area_words = 1024, results = 17;

__device__ unsigned mixed(unsigned number) {
  number *= 2654435761u;
  return (number ^ number >> 15) * 2246822519u;
}

// Words of factors. Floats are -1, 0 or 1, so that sums are exact in any order.
__device__ unsigned of_bytes(unsigned number) { return mixed(number); }
__device__ unsigned of_floats(unsigned number) { return __float_as_uint(int(mixed(number) % 3) - 1); }
__device__ unsigned of_halves(unsigned number) {
  const auto half = [](unsigned index) { return index % 3 ? 0x3c00 | index % 3 / 2 << 15 : 0; };
  return half(mixed(number) >> 20) | half(mixed(number) >> 8) << 16;
}

// What is done to sums, which are an int, a float, or two halves in an unsigned.
__device__ __half2 halves(unsigned word) { return reinterpret_cast<__half2 &>(word); }
__device__ unsigned word(__half2 pair) { return reinterpret_cast<unsigned &>(pair); }
__device__ int scaled(int sum, int factor, int term) { return unsigned(sum) * factor + term; }
__device__ float scaled(float sum, int factor, int term) { return sum * factor + term; }
__device__ unsigned scaled(unsigned sum, int factor, int term) {
  return word(__hfma2(halves(sum), __float2half2_rn(factor), __float2half2_rn(term)));
}
__device__ unsigned whole(int sum) { return sum; }
__device__ unsigned whole(float sum) { return int(sum); }
__device__ unsigned whole(unsigned sum) {
  return int(__low2float(halves(sum))) + 4096 * int(__high2float(halves(sum)));
}

#define KERNEL(name, Sum, factor, ...)                                                                  \
  __global__ __launch_bounds__(threads) void name(unsigned *output, int three) {                        \
    __shared__ __align__(128) unsigned areas[threads / 32][area_words];                                 \
    __shared__ int lock, count;                                                                         \
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;                                    \
    unsigned *const area = areas[warp], a[2][4], b[4][2], seen = 0;                                     \
    const auto fresh = [](unsigned number) { return factor(number * threads + threadIdx.x); };          \
    _Pragma("unroll 1") for (int index = 0; index < area_words / 32; ++index) area[32 * index + lane] = \
        fresh(index);                                                                                   \
    for (int index = 0; index < 8; ++index) {                                                           \
      a[index / 4][index % 4] = area[32 * index + lane];                                                \
      b[index / 2][index % 2] = area[32 * index + lane + 256];                                          \
    }                                                                                                   \
    Sum c[4][4] = {};                                                                                   \
    lock = count = 0;                                                                                   \
    __syncthreads();                                                                                    \
    __VA_ARGS__                                                                                         \
    output += threadIdx.x * results;                                                                    \
    for (int index = 0; index < 16; ++index) output[index] = whole(c[index / 4][index % 4]);            \
    __syncthreads();                                                                                    \
    output[16] = seen + count;                                                                          \
  }
#include "kernels.h"
#undef KERNEL

int main(int argc, char **argv) {
  FILE *file;
  if (argc != 2 || !(file = fopen(argv[1], "wb"))) return 2;
  std::vector<unsigned> words(threads * results);
  unsigned *output;
  cudaMalloc(&output, 4 * words.size());
#define KERNEL(name, ...) name,
  for (const auto kernel : {
#include "kernels.h"
       }) {
    kernel<<<1, threads>>>(output, 3);
    if (const cudaError_t error =
            cudaMemcpy(words.data(), output, 4 * words.size(), cudaMemcpyDeviceToHost)) {
      fprintf(stderr, "%s\n", cudaGetErrorName(error));
      return 1;
    }
    fwrite(words.data(), 4, words.size(), file);
  }
  return fclose(file);
}
