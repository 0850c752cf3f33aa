// Launches each kernel that teamwork.py writes to kernels.h often enough for all its rivals to have a turn,
// and prints the distinct digests of the results. Without an argument it launches each once.
#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>

using u32 = unsigned;
constexpr u32 room = 1 << 22, sum_count = 4096;

__device__ u32 mix(u32 x) { return x = (x ^ x >> 15) * 0x2c1b3c6du, x ^ x >> 13; }

#define PARAMETERS const u32 *input, u32 *data, u32 *sums, u32 n, int small
struct Launch {
  void (*kernel)(PARAMETERS);
  dim3 grid, block;
};

#define BEGIN(name)                                                                                      \
  __global__ void name(PARAMETERS) {                                                                     \
    __shared__ u32 shared[512];                                                                          \
    const u32 x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;      \
    const u32 z = blockIdx.z * blockDim.z + threadIdx.z, threads = blockDim.x * blockDim.y * blockDim.z; \
    const u32 width = gridDim.x * blockDim.x, height = gridDim.y * blockDim.y;                           \
    const u32 thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;              \
    const u32 block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;                    \
    const u32 id = block * threads + thread;                                                             \
    u32 *blocks = data + 2 * block * threads, *own = blocks + 2 * thread, u0 = own[0], u1 = x + 3 * y + z;
#define END                   \
  own[1] += mix(u0) + u1 * 3; \
  }

#include "kernels.h"

// The fence leaves these two as they are.
__global__ void fill(u32 *input, u32 *data, u32 *sums) {
  const u32 id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id < 64) input[id] = mix(~id), __threadfence();
  if (id < sum_count) sums[id] = 0;
  data[2 * id] = mix(id), data[2 * id + 1] = id;
}

__global__ void digest(const u32 *data, const u32 *sums, u32 *result) {
  const u32 id = blockIdx.x * blockDim.x + threadIdx.x;
  const u32 own = mix(mix(data[2 * id] + id) + data[2 * id + 1] + (id < sum_count ? sums[id] : 0));
  const u32 warps = __reduce_add_sync(~0u, own);
  if (threadIdx.x % 32 == 0) atomicAdd(result, warps);
  if (id == 0) __threadfence();
}

int main(int argc, char **) {
  const u32 rounds = argc > 1 ? 64 : 1;
  u32 *input, *data, *sums, *results;
  cudaMalloc(&input, 64 * sizeof(u32));
  cudaMalloc(&data, 2 * room * sizeof(u32));
  cudaMalloc(&sums, sum_count * sizeof(u32));
  cudaMalloc(&results, rounds * sizeof(u32));
  for (const auto &[kernel, grid, block] : launches) {
    cudaMemset(results, 0, rounds * sizeof(u32));
    const u32 threads = grid.x * grid.y * grid.z * block.x * block.y * block.z;
    const u32 watched = std::min(room, threads + MOST_THREADS) / 256;
    for (u32 round = 0; round < rounds; round++) {
      fill<<<watched, 256>>>(input, data, sums);
      kernel<<<grid, block>>>(input, data, sums, threads - 9, 3);
      digest<<<watched, 256>>>(data, sums, results + round);
    }
    std::vector<u32> digests(rounds);
    cudaMemcpy(digests.data(), results, rounds * sizeof(u32), cudaMemcpyDeviceToHost);
    for (const u32 each : std::set(digests.begin(), digests.end())) printf("%08x ", each);
    printf("\n");
  }
  return cudaGetLastError();
}
