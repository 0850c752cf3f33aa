// Threads that use every kind of object at once, from the very first call. See also tests/test_sanitizers.py.
#include <atomic>
#include <thread>

#include "check.h"

__device__ int total;
__global__ void count_call() { atomicAdd(&total, 1); }

std::atomic<int> callbacks;

void use_everything(int digit) {
  cudaStream_t stream;
  cudaEvent_t event;
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaPointerAttributes attributes;
  int *pooled, *pinned, *plain;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cudaEventCreate(&event));
  OK(cudaMalloc(&plain, 1 << 20));
  OK(cudaMallocHost(&pinned, sizeof(int)));
  OK(cudaMallocAsync(&pooled, sizeof(int), stream));
  OK(cudaPointerGetAttributes(&attributes, plain));
  FAILS(cudaSetDevice(-digit), cudaErrorInvalidDevice);
  FAILS(cudaGetLastError(), cudaErrorInvalidDevice);

  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  append<<<1, 1, 0, stream>>>(pooled, digit);
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaMemsetAsync(pooled, 0, sizeof(int), stream));
  for (int times = 0; times < 2; times++) OK(cudaGraphLaunch(executable, stream));
  count_call<<<1, 1, 0, stream>>>();
  OK(cudaLaunchHostFunc(stream, [](void *) { callbacks++; }, nullptr));
  OK(cudaMemcpyAsync(pinned, pooled, sizeof(int), cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(pooled, stream));
  OK(cudaEventRecord(event, stream));
  OK(cudaEventSynchronize(event));
  EXPECT(*pinned == 11 * digit);

  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(plain));
  OK(cudaEventDestroy(event));
  OK(cudaStreamDestroy(stream));
}

int main() {
  std::vector<std::thread> threads;
  for (int number = 0; number < 16; number++) {
    threads.emplace_back([=] {
      for (int round = 0; round < 10; round++) use_everything(1 + number % 9);
    });
  }
  for (std::thread &thread : threads) thread.join();
  int counted;
  OK(cudaMemcpyFromSymbol(&counted, total, sizeof counted));
  EXPECT(counted == 160 && callbacks == 160);
  puts("done");
}
