// flags: -ftz=true
// Results that users of other ports to AMD have found to be silently wrong.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

// Hides a constant from the compiler.
template <class T> __device__ T unknown(T value) {
  volatile T copy = value;
  return copy;
}

__global__ void edges() {
  const auto one = unknown(1ull);
  printf("shifts: %llx %llx %llx %x %x\n", one << unknown(64), ~one >> unknown(64),
         (long long)~one >> unknown(70), unsigned(one) << unknown(32), int(~one) >> unknown(33));
  printf("to half: %x %x %x\n", __half_as_ushort(__float2half_rz(unknown(1.0009f))),
         __half_as_ushort(__float2half_rn(unknown(1.0009f))),
         __half_as_ushort(__float2half_rz(unknown(1e9f))));
  printf("negated denormal: %x\n", __bfloat16_as_ushort(__hneg(__ushort_as_bfloat16(unknown(1)))));
  printf("halving: %d %d %d\n", __hadd(unknown(-3), 0), __rhadd(unknown(-3), 0),
         __rhadd(unknown(0x7fffffff), 0x7ffffffe));
  printf("unsigned DPX: %x %x %x\n", __vimax3_u32(unknown(0x80000000u), 1, 2),
         __vimin3_u32(unknown(0x80000000u), 1, 2), __vimax3_u16x2(unknown(0x80000001u), 0x00018000u, 0));
  const float nan = __uint_as_float(unknown(0x7fc00000u));
  printf("saturation: %d %d %u %d %lld\n", int(unknown(3e9f)), int(unknown(-3e9f)), unsigned(unknown(-1.0f)),
         int(nan), (long long)unknown(1e30));

  // The instruction's mode holds, whatever the file's is.
  const float tiny = __uint_as_float(unknown(0x100u));
  float kept[2], flushed[2];
  asm("div.rn.f32 %0, %1, 0f40000000;" : "=f"(kept[0]) : "f"(tiny));
  asm("sqrt.rn.f32 %0, %1;" : "=f"(kept[1]) : "f"(tiny));
  asm("div.rn.ftz.f32 %0, %1, 0f40000000;" : "=f"(flushed[0]) : "f"(tiny));
  asm("sqrt.rn.ftz.f32 %0, %1;" : "=f"(flushed[1]) : "f"(tiny));
  printf("denormals: %x %x %x %x\n", __float_as_uint(kept[0]), __float_as_uint(kept[1]),
         __float_as_uint(flushed[0]), __float_as_uint(flushed[1]));
}

int main() {
  edges<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
