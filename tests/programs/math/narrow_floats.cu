// Conversions to and from fp8 and fp4, for every half, on the host and on the device.
#include <cuda_fp4.h>

#include <cstdio>

__host__ __device__ void convert_all() {
  unsigned sums[4] = {};
  const auto add = [&](int which, unsigned value) { sums[which] = sums[which] * 31 + value; };
  for (unsigned bits = 0; bits < 1 << 16; bits += 32) {
    const __half_raw half = {static_cast<unsigned short>(bits + bits / 1024 % 2)};
    const float value = __half2float(half);
    for (int format = 0; format < 4; format++)
      add(0, __nv_cvt_halfraw_to_fp8(half, __nv_saturation_t(format / 2),
                                     __nv_fp8_interpretation_t(format % 2)));
    add(1, __nv_cvt_halfraw_to_fp4(half, __NV_E2M1, cudaRoundNearest));
    add(1, __nv_cvt_double2_to_fp4x2({value, value * 1.001}, __NV_E2M1, cudaRoundZero));
    const __nv_fp4x4_e2m1 four(float4{value, 1.25f, -value / 3, value * 3});
    add(2, four.__x), add(2, __nv_cvt_fp4x2_to_halfraw2(four.__x >> 8, __NV_E2M1).x);
    add(3, int(float4(four).w * 2) + int(__nv_fp4_e2m1(value)));
  }
  printf("%x %x %x %x\n", sums[0], sums[1], sums[2], sums[3]);
}

__global__ void on_device() { convert_all(); }

int main() {
  convert_all();
  on_device<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
