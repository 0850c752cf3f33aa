// Runs the kernels that kernels.py writes to kernels.h. Usage: harness OUTPUT
#include <cstdio>
#include <vector>

using u32 = unsigned;
constexpr u32 kMostThreads = 96, kLetters = 8, kLocks = 3;

// What the threads of one launch share. It starts as zeros.
struct Memory {
  u32 results[kMostThreads], totals[kLocks];
  u32 locks[kLocks], tickets[kLocks], mail[kLetters][kMostThreads];
};

struct Thread {
  u32 u0, u1, u2, id, threads, sent;
  Memory *memory;
  volatile u32 *shared;
};

template <int> struct Result {
  u32 unused;
};

#define INLINE __device__ __forceinline__
INLINE u32 mix(u32 x) { return x = (x ^ x >> 15) * 0x2c1b3c6du, x ^ x >> 13; }
INLINE u32 lane_in(u32 mask, u32 wanted) { return mask >> wanted % 32 & 1 ? wanted % 32 : __ffs(mask) - 1; }

#ifdef __CUDACC__
INLINE u32 poll(volatile u32 *word) { return *word; }
// Unlike __syncthreads, these may be reached by different ways within a warp.
INLINE void barrier() { asm volatile("barrier.sync 0;" ::: "memory"); }
INLINE void counted_barrier(u32 threads) { asm volatile("barrier.sync 1, %0;" ::"r"(threads) : "memory"); }
INLINE u32 barrier_count(u32 vote) {
  u32 count;
  asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.popc.u32 %0, 0, p;}"
               : "=r"(count)
               : "r"(vote)
               : "memory");
  return count;
}
#define LAUNCH(kernel, block, memory) kernel<<<1, block>>>(memory)
#endif

// A kernel uses one kind of lock.
template <int Kind> INLINE void lock(Thread &t, u32 which) {
  u32 *word = t.memory->locks + which;
  if (Kind == 0) {
    while (atomicCAS(word, 0, 1)) continue;
  } else if (Kind == 1) {
    while (poll(word) || atomicExch(word, 1)) __nanosleep(8);
  } else if (Kind == 2) {
    const u32 ticket = atomicAdd(t.memory->tickets + which, 1);
    while (poll(word) != ticket) continue;
  } else {
    u32 seen = 0, unlocked;
    do unlocked = seen & ~1, seen = atomicCAS(word, unlocked, unlocked | 1);
    while (seen != unlocked);
  }
  __threadfence();
}
template <int Kind> __device__ __noinline__ void lock_in_a_call(Thread &t, u32 which) {
  lock<Kind>(t, which);
}
template <int Kind> INLINE void add_and_unlock(Thread &t, u32 which, u32 amount) {
  volatile u32 *total = t.memory->totals + which;
  *total = *total + amount;
  __threadfence();
  Kind < 2 ? atomicExch(t.memory->locks + which, 0) : atomicAdd(t.memory->locks + which, 1);
}

// A letter is never zero. A thread that ends sends all those that it still owes.
INLINE void send(Thread &t, u32 value) { atomicExch(&t.memory->mail[t.sent++][t.id], value | 1); }
INLINE u32 receive(Thread &t, u32 from) {
  u32 letter;
  while (!(letter = poll(&t.memory->mail[t.sent - 1][from % t.threads]))) continue;
  return letter;
}
INLINE void finish(Thread &t, u32 letters) {
  t.memory->results[t.id] = mix(mix(t.u0) + t.u1) + t.u2;
  while (t.sent < letters) send(t, 0);
}

#define BEGIN(name)                                                 \
  __global__ void name(Memory *memory) {                            \
    __shared__ u32 shared[kMostThreads];                            \
    const u32 id = threadIdx.y * blockDim.x + threadIdx.x, m = ~0u; \
    Thread t{mix(id + 7), id, mix(~id), id, blockDim.x * blockDim.y, 0, memory, shared};

struct Launch {
  void (*kernel)(Memory *);
  dim3 block;
};

#include "kernels.h"

int main(int argc, char **argv) {
  std::vector<Memory> results(sizeof launches / sizeof *launches);
  Memory *memory;
  cudaDeviceSetLimit(cudaLimitStackSize, 4096);
  cudaMalloc(&memory, results.size() * sizeof(Memory));
  cudaMemcpy(memory, results.data(), results.size() * sizeof(Memory), cudaMemcpyHostToDevice);
  for (const Launch &launch : launches) LAUNCH(launch.kernel, launch.block, memory + (&launch - launches));
  cudaMemcpy(results.data(), memory, results.size() * sizeof(Memory), cudaMemcpyDeviceToHost);
  FILE *file = argc == 2 && cudaGetLastError() == cudaSuccess ? fopen(argv[1], "wb") : nullptr;
  if (!file) return 1;
  for (const Memory &each : results) fwrite(&each, sizeof(u32), kMostThreads + kLocks, file);
  return fclose(file);
}
