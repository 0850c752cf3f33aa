// flags: -ftz=true
// -ftz is a property of each instruction: inline PTX without .ftz keeps denormals, in the same kernel or another.
#include <cstdio>
#include <initializer_list>

__device__ float keeping_sum(float a, float b) {
  float sum;
  asm("add.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
  return sum;
}
__device__ __noinline__ float quotient(float a, float b) { return a / b; }
__device__ float product(float a, float b) { return a * b; }
__device__ float (*indirect)(float, float) = product;

constexpr int kResults = 13;

template <bool kHasPtx> __global__ void compute(float tiny, float small, float near_one, float *out) {
  out[0] = product(small, small);
  out[1] = tiny + tiny;
  out[2] = -small * small;
  out[3] = quotient(small, 1e20f);
  out[4] = tiny > 0;
  out[5] = (double)tiny * 1e30;
  out[6] = (float)((double)small * small);
  out[7] = sqrtf(tiny);
  out[8] = ceilf(tiny);
  out[9] = indirect(tiny, 1e30f);
  out[10] = near_one * near_one - (1.0f + 0x1p-12f);  // zero unless it is fused
  out[11] = tiny;                                     // a move flushes nothing
  out[12] = kHasPtx ? keeping_sum(tiny, tiny) : quotient(1, near_one);
}

int main() {
  float *out;
  cudaMallocManaged(&out, kResults * sizeof *out);
  for (auto kernel : {compute<false>, compute<true>}) {
    kernel<<<1, 1>>>(0x1p-140f, 0x1p-70f, 1.0f + 0x1p-13f, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < kResults; i++) printf("%a%c", out[i], i + 1 < kResults ? ' ' : '\n');
  }
}
