// Built by `clang -x hip` alone, so that the emulator and scalepy's compiler cannot agree on a mistake.
// Each kernel's result is checked against the same arithmetic on the host.
#include <cstddef>
#include <cstdio>

#define BOTH __attribute__((host, device))
#define KERNEL __attribute__((global))

struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};
extern "C" {
int hipMalloc(void *, size_t);
int hipMemcpy(void *, const void *, size_t, int);
int hipLaunchKernel(const void *, dim3, dim3, void **, size_t, void *);
int __hipPushCallConfiguration(dim3, dim3, size_t = 0, void * = nullptr);
}

constexpr unsigned threads = 192, blocks = 3, count = threads * blocks;
using Word = unsigned long long;

BOTH Word scramble(Word x) { return (x ^ x >> 29) * 0x9e3779b97f4a7c15; }
BOTH __attribute__((noinline)) unsigned ackermann(unsigned m, unsigned n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

BOTH Word compute(unsigned index) {
  const Word a = scramble(index + 1), b = scramble(a) >> index % 60 | 1;
  Word sum = a / b + a % b + Word((long long)a / int(b | 2)) + __builtin_popcountll(a) + __builtin_clzll(b);
  short table[19];
  for (unsigned i = 0; i < 19; i++) table[i] = short(a >> i);
  for (unsigned n = index + 1; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) sum = sum * 3 + table[n % 19];
  const float x = float(int(a)) / 1024, y = float(unsigned(b));
  sum += __builtin_bit_cast(unsigned, __builtin_fmaf(x, y, 0.3f)) + __builtin_bit_cast(unsigned, x / y);
  sum += __builtin_bit_cast(Word, double(a) / double(b)) + __builtin_bit_cast(Word, __builtin_sqrt(double(b))) + int(x);
  return sum + ackermann(index % 3, index % 2);
}

KERNEL void arithmetic(Word *results) {
  const unsigned index = __builtin_amdgcn_workgroup_id_x() * threads + __builtin_amdgcn_workitem_id_x();
  results[index] = compute(index);
}

// Reverses each block through shared memory, and sums everything with atomics.
KERNEL void exchange(Word *results) {
  __attribute__((shared)) Word tile[threads];
  const unsigned thread = __builtin_amdgcn_workitem_id_x(), first = __builtin_amdgcn_workgroup_id_x() * threads;
  tile[thread] = results[first + thread];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
  results[first + thread] = tile[threads - 1 - thread];
  __atomic_fetch_add(results + count, tile[thread], __ATOMIC_RELAXED);
}

int main() {
  static Word found[count + 1];
  Word *results, total = 0;
  if (hipMalloc(&results, sizeof found) || hipMemcpy(results, found, sizeof found, 1)) return 2;
  arithmetic<<<dim3{blocks}, dim3{threads}>>>(results);
  exchange<<<dim3{blocks}, dim3{threads}>>>(results);
  if (hipMemcpy(found, results, sizeof found, 2)) return 2;
  unsigned right = 0;
  for (unsigned index = 0; index < count; index++) {
    right += found[index] == compute(index / threads * threads + threads - 1 - index % threads);
    total += found[index];
  }
  std::printf("%u right, total %s\n", right, found[count] == total ? "right" : "wrong");
}
