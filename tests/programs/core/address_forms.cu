// Every way to make an address from a parameter, and pointers on both sides of the limits of 32-bit offsets.
#include <cstdint>
#include <cstdio>
#include <vector>

constexpr int kThreads = 64, kWords = 1 << 15;

struct Record {
  char tag;
  short pair[2];
  int cells[3][5];
};

#define FORM(name, ...)                                                                        \
  __host__ __device__ int name##_of(const int *a, const int *b, int i, int n) { __VA_ARGS__; } \
  extern "C" __global__ void name(const int *a, const int *b, int *out, int n) {               \
    out[threadIdx.x] = name##_of(a, b, threadIdx.x, n);                                        \
  }

FORM(negative, return a[-i * n] + a[i - 1] + a[-4000 - i])
FORM(large_constants, return a[i + 511] + a[i + 512] + a[i - 513] + a[i + 9000])
FORM(wrapping, return a[(unsigned(i - n) + 7u) * 3u] + a[unsigned(i) * 0x80000001u * 2u])
FORM(short_indices, return a[(signed char)(i * n) + 1] + a[(unsigned char)(i * n + 100) + 1])
FORM(records, auto r = (const Record *)a + i; return r->tag + r[-1].pair[n & 1] + r[n].cells[i % 3][n % 5])
FORM(products, return a[(size_t)i * n + 3] + b[(long long)(i - 40) * (n + 1)])
FORM(walk, int sum = 0; for (auto p = a + i; *p % n; p -= 3) sum += p[1]; return sum)
FORM(walk_to_an_end, int sum = 0; for (auto p = a - i; p < a + n * 9; p += n) sum += *p; return sum)
FORM(one_of_two, return *(i & 1 ? a + i : b - i) + a[i] + b[0])
FORM(
    swapped, int sum = a[i]; for (int k = 0; k < n; k++) {
      sum += a[i + k];
      auto t = a;
      a = b, b = t;
    } return sum)
FORM(as_a_number, return a[i] + ((uintptr_t)(a + i) % 16) + (a == b) + (a != nullptr))

extern "C" __global__ void count(const int *a, int *bins) { atomicAdd(&bins[a[threadIdx.x] % 8 - 4], 1); }
extern "C" __global__ void at_distance(const char *base, int *out, long long distance) {
  out[threadIdx.x] = ((const int *)(base + distance))[threadIdx.x];
}
template <int Case> __global__ void limit(int *words, int index) { words[index + (int)threadIdx.x] = Case; }

template <int Case> void try_limit(size_t below, size_t above) {
  char *memory;
  cudaMalloc(&memory, below + above);
  int first = 0, last = 0;
  limit<Case><<<1, 1>>>((int *)(memory + below), -int(below / 4));
  limit<Case><<<1, 1>>>((int *)(memory + below), above / 4 - 1);
  cudaMemcpy(&first, memory, 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(&last, memory + below + above - 4, 4, cudaMemcpyDeviceToHost);
  printf("%zu below and %zu above: %d %d\n", below, above, first, last);
  cudaFree(memory);
}

int main() {
  std::vector<int> words(2 * kWords);
  for (size_t index = 0; index < words.size(); index++) words[index] = index * 2654435761u >> 12;
  int *a, *b, *out, results[kThreads];
  char *gap;
  cudaMalloc(&a, kWords * 4), cudaMalloc(&gap, 1ull << 32), cudaMalloc(&b, kWords * 4);
  cudaMalloc(&out, sizeof results);
  cudaMemcpy(a, &words[0], kWords * 4, cudaMemcpyHostToDevice);
  cudaMemcpy(b, &words[kWords], kWords * 4, cudaMemcpyHostToDevice);
  const auto fetch = [&] { cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost); };

  const auto check = [&](const char *name, auto kernel, auto on_host) {
    kernel<<<1, kThreads>>>(a + kWords / 2, b + kWords / 2, out, 7);
    fetch();
    int right = 0;
    for (int i = 0; i < kThreads; i++)
      right += results[i] == on_host(&words[kWords / 2], &words[3 * kWords / 2], i, 7);
    printf("%s: %d right\n", name, right);
  };
#define CHECK(name) check(#name, name, name##_of)
  CHECK(negative), CHECK(large_constants), CHECK(wrapping), CHECK(short_indices), CHECK(records);
  CHECK(products), CHECK(walk), CHECK(walk_to_an_end), CHECK(one_of_two), CHECK(swapped), CHECK(as_a_number);

  cudaMemset(out, 0, sizeof results);
  count<<<1, kThreads>>>(a, out + 4);
  fetch();
  for (int bin = 0; bin < 8; bin++) printf("%d%c", results[bin], bin < 7 ? ' ' : '\n');

  at_distance<<<1, kThreads>>>((char *)a, out, (uintptr_t)b - (uintptr_t)a);
  fetch();
  printf("another allocation: %d\n", results[9] == words[kWords + 9]);
  cudaFree(gap);

  try_limit<1>(1u << 29, 1u << 31);
  try_limit<2>((1u << 29) + 4, 4);
  try_limit<3>(0, (1u << 31) + 4);
  try_limit<4>(3u << 29, 3u << 30);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
