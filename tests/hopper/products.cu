// wgmma in each type and each layout of shared memory, and stmatrix.
#include "common.h"

enum Type { f16, bf16, tf32, e4m3, e5m2, bytes };

// Floats are 0, 1 or 2 with a sign, so that sums are exact.
__device__ unsigned word_of(Type type, unsigned number) {
  constexpr unsigned ones[] = {0x3c00, 0x3f80, 0x3f800000, 0x38, 0x3c};
  const unsigned bits = type == tf32 ? 32 : type < tf32 ? 16 : 8;
  unsigned word = 0;
  for (unsigned shift = 0; shift < 32; shift += bits) {
    const unsigned choice = mixed(32 * number + shift) >> 8, size = choice % 3;
    const unsigned element = size == 0 ? 0 : size == 1 ? ones[type % bytes] : 1u << (bits - 2);
    word |= (element | choice / 3 % 2 << (bits - 1)) << shift;
  }
  return type == bytes ? mixed(number) : word;
}

#define TWELVE "{%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11}"
#define SIX "{%0,%1,%2,%3,%4,%5}"
#define IN_SHARED "%12"
#define IN_REGISTERS "{%15,%16,%17,%18}"
#define FOUR(constraint, values, first)                                                    \
  constraint(values[first]), constraint(values[first + 1]), constraint(values[first + 2]), \
      constraint(values[first + 3])

// Each of two warpgroups takes a product twice: in place of its sums, and then on top of them.
#define KERNEL(name, type, Sum, constraint, form, sums, a, rest)                                     \
  __global__ void name(unsigned *results, uint64_t first, uint64_t second) {                         \
    __shared__ __align__(1024) unsigned factors[4096];                                               \
    for (int index = threadIdx.x; index < 4096; index += 256) factors[index] = word_of(type, index); \
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");                                     \
    __syncthreads();                                                                                 \
    const unsigned start = shared_address(factors) / 16 + threadIdx.x / 128 * 64;                    \
    unsigned words[4];                                                                               \
    Sum d[12];                                                                                       \
    for (int index = 0; index < 4; ++index) words[index] = factors[256 * index + threadIdx.x];       \
    for (Sum &each : d) each = 77;                                                                   \
    _Pragma("unroll 1") for (int round = 0; round < 2; ++round) {                                    \
      asm volatile(                                                                                  \
          "{ .reg .pred adds; setp.ne.b32 adds, %14, 0; wgmma.fence.sync.aligned;"                   \
          "wgmma.mma_async.sync.aligned." form " " sums ", " a ", %13, adds" rest                    \
          ";"                                                                                        \
          "wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0; }"                      \
          : FOUR(constraint, d, 0), FOUR(constraint, d, 4), FOUR(constraint, d, 8)                   \
          : "l"(first + start), "l"(second + start), "r"(round), FOUR("r", words, 0)                 \
          : "memory");                                                                               \
    }                                                                                                \
    for (int index = 0; index < 12; ++index)                                                         \
      results[12 * threadIdx.x + index] = without_sign_of_zero(d[index]);                            \
  }

__device__ int without_sign_of_zero(int sum) { return sum; }
__device__ int without_sign_of_zero(float sum) { return sum; }
__device__ unsigned without_sign_of_zero(unsigned halves) {
  return halves & (halves << 17 ? 0xffff : 0) | halves & (halves >> 16 << 17 ? 0xffff0000 : 0);
}

KERNEL(halves, f16, float, "+f", "m64n24k16.f32.f16.f16", TWELVE, IN_SHARED, ", 1, 1, 0, 0")
KERNEL(transposed, bf16, float, "+f", "m64n24k16.f32.bf16.bf16", TWELVE, IN_SHARED, ", -1, 1, 1, 1")
KERNEL(half_sums, f16, unsigned, "+r", "m64n24k16.f16.f16.f16", SIX, IN_REGISTERS, ", -1, -1, 1")
KERNEL(floats, tf32, float, "+f", "m64n24k8.f32.tf32.tf32", TWELVE, IN_REGISTERS, ", 1, -1")
KERNEL(small_floats, e4m3, float, "+f", "m64n24k32.f32.e4m3.e5m2", TWELVE, IN_SHARED, ", -1, 1")
KERNEL(integers, bytes, int, "+r", "m64n24k32.s32.u8.s8.satfinite", TWELVE, IN_SHARED, "")

constexpr uint64_t descriptor(uint64_t start, uint64_t leading, uint64_t stride, uint64_t mode,
                              uint64_t base = 0) {
  return start / 16 | leading / 16 << 16 | stride / 16 << 32 | base << 49 | mode << 62;
}

__global__ void store_tiles(unsigned *results) {
  __shared__ __align__(16) unsigned lines[4][256];
  for (auto &each : lines)
    for (int index = threadIdx.x; index < 256; index += 64) each[index] = 0;
  __syncthreads();
  const auto line = [&](int number) { return &lines[number][threadIdx.x * 37 % 64 * 4]; };
  unsigned words[4];
  for (int index = 0; index < 4; ++index) words[index] = mixed(4 * threadIdx.x + index);
#define STORE(form, operands, address)                                                                      \
  asm volatile("stmatrix.sync.aligned.m8n8." form ".b16 [%0], " operands ";" ::address, FOUR("r", words, 0) \
               : "memory")
  STORE("x1", "{%1}", "l"(line(0)));
  STORE("x2.trans", "{%1,%2}", "l"(line(1)));
  STORE("x4.shared", "{%1,%2,%3,%4}", "r"(shared_address(line(2))));
  STORE("x4.trans.shared", "{%1,%2,%3,%4}", "r"(shared_address(line(3))));
  __syncthreads();
  for (int index = threadIdx.x; index < 1024; index += 64) results[index] = lines[index / 256][index % 256];
}

int main() {
  constexpr uint64_t layouts[] = {descriptor(0, 128, 256, 0),        descriptor(48, 1024, 128, 0),
                                  descriptor(0, 4096, 1024, 1),      descriptor(0, 2048, 512, 2),
                                  descriptor(0, 1024, 256, 3),       descriptor(1024, 1024, 1024, 2),
                                  descriptor(384, 4096, 1024, 1, 3), descriptor(384, 4096, 1024, 1)};
  for (const auto kernel : {halves, transposed, half_sums, floats, small_floats, integers}) {
    printf("wgmma");
    for (const uint64_t layout : layouts) {
      unsigned *results = cleared_results();
      kernel<<<1, 256>>>(results, layout, layout + 2048 / 16);
      show(results);
    }
    puts("");
  }
  unsigned *results = cleared_results();
  halves<<<1, 256>>>(results, descriptor(96, 16, 1024, 1), descriptor(32, 16, 512, 2));
  printf("further along the depth");
  show(results);
  store_tiles<<<1, 64>>>(cleared_results());
  printf("\nstmatrix");
  show(results);
  puts("");
}
