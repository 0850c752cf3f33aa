// The functions of half and bfloat16 that need memory or several threads.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "../api/check.h"

template <class T> __device__ bool same(T a, T b) {
  unsigned bits[2] = {};
  memcpy(bits, &a, sizeof a);
  memcpy(bits + 1, &b, sizeof b);
  return bits[0] == bits[1];
}

template <class T> __host__ __device__ T number(int n) {
  if constexpr (sizeof(T) == 2) {
    return T(float(n));
  } else {
    return T(decltype(T::x)(float(n)), decltype(T::x)(float(-2 * n)));
  }
}

template <class T> struct Holder {
  char tag;
  T values[2];
};

template <class T> __device__ __noinline__ T second(Holder<T> holder) { return holder.values[1]; }

template <class T> __global__ void use(T *memory, T passed, Holder<T> held) {
  EXPECT(same(passed, number<T>(3)) && held.tag == 'h' && same(second(held), number<T>(5)));
  const int lane = threadIdx.x % 32;
  const T own = number<T>(lane);
  T *const row = memory + 2 + 4 * threadIdx.x;
  __stcg(row, own), __stcs(row + 1, own), __stwb(row + 2, own), __stwt(row + 3, own);
  __syncthreads();
  EXPECT(same(__ldca(row), own) && same(__ldcg(row + 1), own) && same(__ldcs(row + 2), own));
  EXPECT(same(__ldcv(row + 3), own) && same(__ldlu(row), own) && same(__ldg(memory), T{}));
  T loaded;
  __nv_atomic_load(row, &loaded, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  EXPECT(same(loaded, own));
  if constexpr (sizeof(T) == 4) EXPECT(same(loaded = {}, T{}));
  EXPECT(same(__shfl_sync(~0u, own, 5, 8), number<T>(lane / 8 * 8 + 5)));
  EXPECT(same(__shfl_up_sync(~0u, own, 3), number<T>(lane < 3 ? lane : lane - 3)));
  EXPECT(same(__shfl_down_sync(~0u, own, 3), number<T>(lane > 28 ? lane : lane + 3)));
  EXPECT(same(__shfl_xor_sync(~0u, own, 9), number<T>(lane ^ 9)));
  atomicAdd(memory + 1, number<T>(1));
  __syncthreads();
  EXPECT(same(__ldcv(memory + 1), number<T>(64)) && same(__ldcv(memory), T{}));
}

template <class T> void run() {
  const Holder<T> held = {'h', {number<T>(4), number<T>(5)}};
  use<<<1, 64>>>(reinterpret_cast<T *>(upload(Ints(300))), number<T>(3), held);
}

int main() {
  run<__half>(), run<__half2>(), run<__nv_bfloat16>(), run<__nv_bfloat162>();
  OK(cudaDeviceSynchronize());
  puts("done");
}
