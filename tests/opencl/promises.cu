// What CUDA promises and OpenCL does not, or what a driver has got wrong. The host checks each result.
#include <cooperative_groups.h>

#include <algorithm>
#include <cstdio>

namespace {

constexpr unsigned most = 4096;
unsigned *words;

template <class Model> void check(const char *subject, unsigned count, Model model) {
  const cudaError_t launched = cudaGetLastError(), status = launched ? launched : cudaDeviceSynchronize();
  unsigned wrong = 0;
  for (unsigned index = 0; index < count; index++) wrong += words[index] != model(index);
  std::printf("%s: %s, %u wrong\n", subject, cudaGetErrorName(status), wrong);
  std::fill_n(words, most, 0);
}

__global__ void rotate(unsigned *results) {
  __shared__ unsigned values[64];
  values[threadIdx.x] = threadIdx.x;
  __syncthreads();
  const unsigned next = values[(threadIdx.x + 1) % 64];
  __syncthreads();
  values[threadIdx.x] = 1000;
  __syncthreads();
  results[threadIdx.x] = next + values[63 - threadIdx.x];
}

__global__ void own_array(unsigned *results) {
  const unsigned index = threadIdx.x, own[4] = {index, index + 100, index + 200, index + 300};
  results[index] = index % 4;
  __syncthreads();
  results[index] = own[results[index]];
}

__global__ void negation(unsigned *results) {
  const float negated = -float(results[threadIdx.x] + threadIdx.x);
  __syncthreads();
  results[64 + threadIdx.x] = __float_as_uint(negated);
  __syncthreads();
  results[threadIdx.x] = unsigned(negated + 100);
}

__global__ void some_warps(unsigned *results, unsigned count) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  unsigned other;
  asm volatile("shfl.sync.bfly.b32 %0, %1, 5, 31, -1;" : "=r"(other) : "r"(index));
  results[index] = other + __popc(__ballot_sync(~0u, index % 4 == 0));
}

__global__ void whole_grid(unsigned *results) {
  const auto grid = cooperative_groups::this_grid();
  __shared__ unsigned block;
  if (threadIdx.x + threadIdx.y + threadIdx.z == 0) block = (blockIdx.z * 3 + blockIdx.y) * 2 + blockIdx.x;
  __syncthreads();
  results[grid.thread_rank()] = block * 100 + (threadIdx.z * 3 + threadIdx.y) * 5 + threadIdx.x;
  grid.sync();
  const unsigned opposite = results[grid.size() - 1 - grid.thread_rank()];
  grid.sync();
  results[grid.thread_rank()] = opposite + block;
}

__global__ void wait_for_word(volatile unsigned *word, unsigned *result) {
  while (*word == 0) {
  }
  *result = *word;
}

void run_whole_grid() {
  int resident, multiprocessors;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, whole_grid, 30, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  // With more than 16, a last work-group has rows beyond the grid.
  const unsigned planes = resident * multiprocessors >= 18 ? 3 : 2, threads = 6 * planes * 30;
  void *arguments[] = {&words};
  cudaLaunchCooperativeKernel((void *)whole_grid, dim3(2, 3, planes), dim3(5, 3, 2), arguments);
  check("blocks wait for each other", threads, [=](unsigned index) {
    const unsigned opposite = threads - 1 - index;
    return opposite / 30 * 100 + opposite % 30 + index / 30;
  });
}

void run_beside_a_copy() {
  cudaStream_t waiting, copying;
  cudaStreamCreateWithFlags(&waiting, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&copying, cudaStreamNonBlocking);
  unsigned *word, *source;
  cudaMalloc(&word, sizeof *word);
  cudaMallocHost(&source, sizeof *source);
  cudaMemset(word, 0, sizeof *word);
  cudaDeviceSynchronize();
  *source = 77;
  wait_for_word<<<1, 1, 0, waiting>>>(word, words);
  cudaMemcpyAsync(word, source, sizeof *word, cudaMemcpyHostToDevice, copying);
  check("a kernel waits for a copy", 1, [](unsigned) { return 77u; });
}

}  // namespace

int main() {
  if (cudaMallocHost(&words, most * sizeof *words)) return 1;
  std::fill_n(words, most, 0);
  rotate<<<1, 64>>>(words);
  check("a value outlives a barrier", 64, [](unsigned index) { return (index + 1) % 64 + 1000; });
  own_array<<<1, 64>>>(words);
  check("an array outlives a barrier", 64, [](unsigned index) { return index + index % 4 * 100; });
  negation<<<1, 64>>>(words);
  check("a negation outlives a barrier", 128, [](unsigned index) {
    return index < 64 ? 100 - index : __builtin_bit_cast(unsigned, -float(index - 64));
  });
  some_warps<<<2, 128>>>(words, 160);
  check("one warp of four shuffles", 256, [](unsigned index) { return index < 160 ? (index ^ 5) + 8 : 0; });
  run_whole_grid();
  run_beside_a_copy();
}
