// Lanes wait for each other in ways that the shape of the code does not give away.
#include <cstdio>

// A lock bit in a versioned word, taken by a loop that looks like a lock-free update.
__global__ void lock_bit(int *word, volatile int *count) {
  int seen = 0, unlocked;
  do {
    unlocked = seen & ~1;
    seen = atomicCAS(word, unlocked, unlocked | 1);
  } while (seen != unlocked);
  __threadfence();
  *count = *count + 1;
  __threadfence();
  atomicAdd(word, 1);
}

__device__ __noinline__ void fill(int *to, int count, int value) {
  for (int i = 0; i < count; i++) to[i] = value + i;
}
__global__ void large_stack(int *lock, volatile int *total, int pick) {
  int large[400], medium[320], small[12];
  fill(large, 400, 1), fill(medium, 320, 2), fill(small, 12, 3);
  while (atomicCAS(lock, 0, 1)) continue;
  *total += large[pick] + medium[pick] + small[pick];
  __threadfence();
  atomicExch(lock, 0);
}

__device__ __forceinline__ int two_ways(bool side, int t, int flip, int *x) {
  int v;
  if (side) {
    x[t] = 1, v = __shfl_xor_sync(~0u, t * 3, flip), x[t + 100] = v;
  } else {
    v = __shfl_xor_sync(~0u, t * 5, flip), atomicAdd(x + 200, v);
  }
  return v;
}
__device__ __noinline__ int helper(int t, int *x) { return two_ways(t & 1, t, 1, x); }
__global__ void by_row(int *o, int *x) {
  const int t = threadIdx.y * 16 + threadIdx.x;
  o[t] = two_ways(threadIdx.y & 1, t, 16, x);
}
__global__ void by_column(int *o, int *x) {
  const int t = threadIdx.y * 48 + threadIdx.x;
  o[t] = two_ways(threadIdx.x < 32, t, 16, x);
}
__global__ void by_argument(int *o, int *x) { o[threadIdx.x] = helper(threadIdx.x, x); }
__global__ void by_round(int *o, int *x) {
  for (int r = 0, t = threadIdx.x; r < 2 + x[400]; r++)
    if (r == (t & 1)) o[t] = __shfl_xor_sync(~0u, t * (r ? 3 : 5), 1);
}

// The two warps are halves of one wave of 64.
__device__ __noinline__ void meet() { __syncthreads(); }
__global__ void barrier_in_a_call(int *o) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = -5;
  __syncthreads();
  if (t < 32) {
    s[t] = t + 7, meet(), meet(), o[t] = s[t + 32];
  } else {
    meet(), s[t] = s[t - 32] * 2, meet(), o[t] = s[t] + 1;
  }
}

int *d, h[96];
template <class Launch> void run(Launch launch) {
  cudaMemset(d, 0, 4096);
  launch();
  cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
}
template <class Side>
void check(const char *name, void (*kernel)(int *, int *), dim3 block, int flip, Side side) {
  int wrong = 0;
  run([&] { kernel<<<1, block>>>(d, d + 128); });
  for (int t = 0; t < int(block.x * block.y); t++) wrong += h[t] != (t ^ flip) * (side(t ^ flip) ? 3 : 5);
  printf("%s: wrong = %d\n", name, wrong);
}

int main() {
  cudaMalloc(&d, 4096);
  run([] { lock_bit<<<1, 64>>>(d, d + 1); });
  printf("%d\n", h[1]);
  run([] { large_stack<<<1, 32>>>(d, d + 1, 2); });
  printf("%s %d\n", cudaGetErrorName(cudaDeviceSynchronize()), h[1]);
  const auto odd = [](int t) { return t & 1; };
  check("by_row", by_row, {16, 4}, 16, [](int t) { return t / 16 & 1; });
  check("by_column", by_column, {48, 2}, 16, [](int t) { return t % 48 < 32; });
  check("by_argument", by_argument, 64, 1, odd);
  check("by_round", by_round, 64, 1, odd);
  run([] { barrier_in_a_call<<<1, 64>>>(d); });
  int wrong = 0;
  for (int t = 0; t < 64; t++) wrong += h[t] != (t % 32 + 7) * 2 + t / 32;
  printf("o[0] = %d, wrong = %d\n", h[0], wrong);
}
