// Shuffles whose pattern the compiler knows, against the same with a pattern that it does not.
#include <cstdio>

template <int Operand, int Width> __device__ int differences(int value, int zero) {
  const int operand = Operand + zero, width = Width + zero;
  return (__shfl_xor_sync(~0u, value, Operand, Width) != __shfl_xor_sync(~0u, value, operand, width)) +
         (__shfl_sync(~0u, value, Operand, Width) != __shfl_sync(~0u, value, operand, width)) +
         (__shfl_up_sync(~0u, value, Operand, Width) != __shfl_up_sync(~0u, value, operand, width)) +
         (__shfl_down_sync(~0u, value, Operand, Width) != __shfl_down_sync(~0u, value, operand, width));
}

template <int... Operands> __device__ int at_each_width(int value, int zero) {
  return ((differences<Operands, 32>(value, zero) + differences<Operands, 16>(value, zero) +
           differences<Operands, 4>(value, zero)) +
          ...);
}

__global__ void compare(int zero, int *wrong, float *sums) {
  const int value = threadIdx.x * 977 + 5;
  atomicAdd(wrong, at_each_width<0, 1, 2, 3, 4, 7, 8, 15, 16, 21, 31>(value, zero));
  // Only one warp of each pair, which on a GPU with waves of 64 is half a wave.
  if (threadIdx.x / 32 % 2) {
    float sum = value;
    for (int bit = 16; bit; bit /= 2) sum += __shfl_xor_sync(~0u, sum, bit);
    sums[threadIdx.x] = sum;
  }
}

int main() {
  int *wrong;
  float *sums;
  cudaMallocManaged(&wrong, sizeof *wrong), cudaMallocManaged(&sums, 128 * sizeof *sums);
  *wrong = 0;
  compare<<<1, 128>>>(0, wrong, sums);
  cudaDeviceSynchronize();
  printf("%d wrong; sums %.0f %.0f %.0f\n", *wrong, sums[32], sums[63], sums[107]);
}
