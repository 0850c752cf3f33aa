// Launches a kernel that holds a hundred values at once in blocks of several sizes, and prints each status.
// With an argument it also prints whether the results and the module's variables are right.
#include <cstdio>
#include <initializer_list>

constexpr int held = 100, most_threads = 1024, shared_bytes = 64 << 10;

__constant__ unsigned factor;
__device__ unsigned visits[2] = {0, 7};
__device__ unsigned *counter = &visits[0];
__constant__ unsigned *second = &visits[1];
static __device__ unsigned long long hidden;
__managed__ unsigned managed;

__host__ __device__ unsigned stirred(unsigned seed, unsigned by, int rounds) {
  unsigned values[held], sum = 0;
#pragma unroll
  for (int i = 0; i < held; i++) values[i] = seed + i;
  for (int round = 0; round < rounds; round++) {
#pragma unroll
    for (int i = 0; i < held; i++) values[i] = values[i] * by + (values[(i + 37) % held] >> 3);
  }
#pragma unroll
  for (int i = 0; i < held; i++) sum ^= values[i];
  return sum;
}

__device__ __noinline__ void count() { atomicAdd(second, 1), atomicAdd(&hidden, 1); }

__global__ void heavy(unsigned *to, int rounds) {
  extern __shared__ unsigned far[];
  far[shared_bytes / 4 - 1 - threadIdx.x] = stirred(threadIdx.x, factor, rounds);
  __syncthreads();
  to[blockDim.x - 1 - threadIdx.x] = far[shared_bytes / 4 - blockDim.x + threadIdx.x];
  atomicAdd(counter, 1), atomicAdd(&managed, 1), count();
}

__global__ void total(unsigned *to) { *to = visits[0] + visits[1] + hidden + managed; }

int main(int checks, char **) {
  unsigned *results, values[most_threads], expected_total = 7;
  cudaMalloc(&results, sizeof values);
  cudaFuncSetAttribute(heavy, cudaFuncAttributeMaxDynamicSharedMemorySize, shared_bytes);
  for (const unsigned threads : {512, 513, 1024, 1000, 32}) {
    cudaMemcpyToSymbol(factor, &threads, sizeof threads);
    heavy<<<1, threads, shared_bytes>>>(results, 3);
    printf("%d\n", cudaGetLastError());
    if (checks == 1) continue;
    bool is_right = !cudaMemcpy(values, results, sizeof values, cudaMemcpyDeviceToHost);
    for (unsigned i = 0; i < threads; i++) is_right &= values[i] == stirred(i, threads, 3);
    total<<<1, 1>>>(results);
    cudaMemcpy(values, results, sizeof *values, cudaMemcpyDeviceToHost);
    printf("%d %d\n", is_right, *values == (expected_total += 4 * threads));
  }
}
