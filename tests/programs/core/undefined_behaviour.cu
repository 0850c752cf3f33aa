// flags: -w
// What C++ leaves undefined, and nvcc's and g++'s builds do as the source says all the same.
#include <climits>
#include <cstdio>
#include <cstring>

// The optimiser can't see these.
struct Inputs {
  int zero = 0, one = 1, large = 123456789, largest = INT_MAX;
  unsigned char bytes[4] = {255, 2, 1, 0};
};
#define CASE(name) __global__ void name(const Inputs *in, long *out)

CASE(unset_in_other_lanes) {
  int ticket;
  float scale;
  if (threadIdx.x == 0) ticket = atomicAdd((int *)(out + 1), 32), scale = atomicAdd((int *)(out + 2), 1) + 4;
  const long both = __shfl_sync(~0u, ticket, 0) + __shfl_sync(~0u, sqrtf(scale), 0);
  if (threadIdx.x == 31) out[0] = both;
}

__host__ __device__ void count_runs(const int *values, long *out) {
  int last, seen[40];
  for (int i = 0; i < 3; i++) {
    if (values[i] != last || i == 0) out[0]++;
    if (values[i] != seen[1] || i == 0) out[1]++;
    last = seen[1] = values[i];
  }
}
CASE(unset_in_first_round) { count_runs(&in->zero, out); }

CASE(bool_bytes) {
  const bool *flags = (const bool *)in->bytes;
  out[0] = flags[0] ? 1 : 0, out[1] = !flags[1], out[2] = flags[1] + flags[2];
  *(bool *)(out + 3) = flags[0];
}

CASE(wrapped_index) {
  long *middle = out + 2;
  middle[-1] = 1;
  middle[in->zero - size_t(in->one)] = 2;
  out[0] = middle[-1];
}

CASE(shifts) {
  const int width = in->zero + 32, far = in->zero + 40;
  const unsigned value = in->large;
  out[0] = (1u << width) - 1, out[1] = -in->large >> far, out[2] = value << far | value >> 32 - far;
  out[3] = size_t(value) << 2 * far;
}

CASE(conversions) {
  float huge = 1e20f, negative = -2;
  out[0] = int(huge), out[1] = unsigned(negative), out[2] = long(-1e20);
  out[3] = unsigned(float(short(-in->one)));
}

CASE(division_by_zero) {
  out[0] = in->large / in->zero;
  if (in->zero == 0) out[1] = 1;
}

CASE(overflow) {
  int seed = in->large;
  for (int i = 0; i < 3; i++) seed = seed * 1103515245 + 12345;
  out[0] = long(in->large * in->largest), out[1] = seed % 1000;
}

struct Node {
  int value;
  __device__ int get() const { return this ? value : -1; }
};
__host__ __device__ int either(bool use, const int &value) { return use ? value : -2; }
__device__ int misalignment(const float4 &value) { return size_t(&value) % 16; }

CASE(references) {
  out[0] = ((const Node *)size_t(in->zero))->get();
  out[1] = either(in->zero, (&in->zero)[(1L << 40) * in->one]);
  out[2] = misalignment(*(const float4 *)(&in->zero + in->one));
}

struct Owner {
  __device__ ~Owner() {}
};
__device__ Owner forgets_object(long *out) { out[0] = 1; }
__device__ int forgets_number(long *out) { out[1] = 2; }

CASE(missing_returns) {
  forgets_object(out);
  if (forgets_number(out))
    out[2] = 3;
  else
    atomicAdd((int *)(out + 2), 3);
}

CASE(ended_lifetime) {
  const int *kept;
  {
    int inner[4] = {in->large, 2, 3, 4};
    kept = inner;
  }
  int later[4] = {in->one, in->largest, 7, 8};
  out[0] = later[in->one], out[1] = kept[in->one];
}

CASE(null_store) {
  if (in->one) *(long *)nullptr = 1;
}

__attribute__((noinline)) void on_host(const Inputs *in, long *out) {
  count_runs(&in->zero, out);
  if (*(const bool *)(in->bytes + 1)) out[2] = 1;
  out[3] = either(in->zero, (&in->zero)[(1L << 40) * in->one]);
}

int main() {
  Inputs *in;
  long *out;
  cudaMallocManaged(&in, sizeof *in), cudaMallocManaged(&out, 4 * sizeof *out);
  *in = Inputs();
  const auto show = [&](const char *name) {
    const bool failed = cudaDeviceSynchronize();
    failed ? std::printf("%s: fails\n", name)
           : std::printf("%s: %ld %ld %ld %ld\n", name, out[0], out[1], out[2], out[3]);
  };
#define RUN(name, threads) std::memset(out, 0, 4 * sizeof *out), name<<<1, threads>>>(in, out), show(#name)
  RUN(unset_in_other_lanes, 32);
  RUN(unset_in_first_round, 1);
  RUN(bool_bytes, 1);
  RUN(wrapped_index, 1);
  RUN(shifts, 1);
  RUN(conversions, 1);
  RUN(division_by_zero, 1);
  RUN(overflow, 1);
  RUN(references, 1);
  RUN(missing_returns, 1);
  RUN(ended_lifetime, 1);
  std::memset(out, 0, 4 * sizeof *out), on_host(in, out), show("on_host");
  RUN(null_store, 1);
}
