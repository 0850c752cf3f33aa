// Counts the letters of a text on the GPU, with shared memory, atomics, a warp shuffle and inline PTX.
#include <cstdio>
#include <string>
#include <vector>

constexpr int kLetters = 26;

__device__ unsigned lane() {
  unsigned id;
  asm("mov.u32 %0, %%laneid;" : "=r"(id));
  return id;
}

__global__ void count_letters(const char *text, int length, unsigned *counts, unsigned *total) {
  __shared__ unsigned in_block[kLetters];
  if (threadIdx.x < kLetters) in_block[threadIdx.x] = 0;
  __syncthreads();

  unsigned seen = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < length; i += gridDim.x * blockDim.x) {
    if (text[i] < 'a' || text[i] > 'z') continue;
    atomicAdd(&in_block[text[i] - 'a'], 1);
    ++seen;
  }
  for (int distance = warpSize / 2; distance > 0; distance /= 2)
    seen += __shfl_down_sync(~0u, seen, distance);
  if (lane() == 0) atomicAdd(total, seen);

  __syncthreads();
  if (threadIdx.x < kLetters) atomicAdd(&counts[threadIdx.x], in_block[threadIdx.x]);
}

static void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(1);
}

int main() {
  std::string text;
  for (int i = 0; i < 2000; ++i) text += "the quick brown fox jumps over the lazy dog. ";

  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, 0));
  std::printf("device: %s\n", properties.name);

  char *device_text;
  unsigned *device_counts;
  std::vector<unsigned> counts(kLetters + 1);
  const size_t count_bytes = counts.size() * sizeof(unsigned);
  check(cudaMalloc(&device_text, text.size()));
  check(cudaMalloc(&device_counts, count_bytes));
  check(cudaMemcpy(device_text, text.data(), text.size(), cudaMemcpyHostToDevice));
  check(cudaMemset(device_counts, 0, count_bytes));
  count_letters<<<16, 128>>>(device_text, text.size(), device_counts, device_counts + kLetters);
  check(cudaGetLastError());
  check(cudaMemcpy(counts.data(), device_counts, count_bytes, cudaMemcpyDeviceToHost));

  std::vector<unsigned> expected(kLetters + 1);
  for (char c : text) {
    if (c >= 'a' && c <= 'z') ++expected[c - 'a'], ++expected[kLetters];
  }
  std::printf("%u letters, of which %u are 'o'\n", counts[kLetters], counts['o' - 'a']);
  std::puts(counts == expected ? "the CPU agrees" : "the CPU disagrees");
  return counts != expected;
}
