// Prints how many results of each matrix instruction change when its threads then take a lock in turn.
#include <cstdio>

enum Kind { product, transposition, load };
constexpr int threads = 96;

template <Kind kind, bool locks> __global__ void run(unsigned *results, int rounds) {
  __shared__ __align__(16) unsigned rows[threads * 4];
  __shared__ int lock;
  const unsigned a = 0x01020304 * (threadIdx.x % 3), b = 0x01010101 * (threadIdx.x % 5);
  unsigned sums[4] = {threadIdx.x * 0x10003};
  for (int word = 0; word < 4; word++) rows[4 * threadIdx.x + word] = 4 * threadIdx.x + word;
  lock = 0;
  __syncthreads();
#pragma unroll 1
  for (int round = 0; round < rounds; round++) {
    if (kind == product) {
      asm volatile(
          "mma.sync.aligned.m16n8k16.row.col.s32.s8.s8.s32 {%0,%1,%2,%3}, {%4,%4}, {%5}, {%0,%1,%2,%3};"
          : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
          : "r"(a), "r"(b));
    } else if (kind == transposition) {
      asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(sums[0]));
    } else {
      asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.b16 {%0}, [%1];"
                   : "=r"(sums[1])
                   : "l"(rows + 4 * (threadIdx.x ^ round))
                   : "memory");
    }
    if (locks) {
      while (atomicCAS(&lock, 0, 1)) continue;
      atomicExch(&lock, 0);
      __syncwarp();
    }
    sums[0] += sums[1];
  }
  results[threadIdx.x] = sums[0] + sums[1] + sums[2] + sums[3];
}

template <Kind kind> int changed(unsigned *results) {
  run<kind, false><<<1, threads>>>(results, 3);
  run<kind, true><<<1, threads>>>(results + threads, 3);
  cudaDeviceSynchronize();
  int count = 0;
  for (int thread = 0; thread < threads; thread++) count += results[thread] != results[threads + thread];
  return count;
}

int main() {
  unsigned *results;
  cudaMallocHost(&results, 2 * threads * sizeof *results);
  printf("%d %d %d\n", changed<product>(results), changed<transposition>(results), changed<load>(results));
  return cudaGetLastError();
}
