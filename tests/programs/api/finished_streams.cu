// A stream whose work is known to have finished says so, whatever the other streams did last.
#include <cstdio>
#include <initializer_list>

__global__ void count(int *cell) { atomicAdd(cell, 1); }

int main() {
  int *cell;
  cudaStream_t first, second;
  cudaEvent_t event, last;
  cudaMalloc(&cell, sizeof *cell);
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreate(&event);
  cudaEventCreate(&last);
  for (const char *way : {"stream", "event", "device", "polling"}) {
    int not_ready = 0;
    for (int round = 0; round < 50; round++) {
      count<<<1, 1, 0, first>>>(cell);
      cudaEventRecord(event, first);
      cudaStreamWaitEvent(second, event);
      count<<<1, 1, 0, first>>>(cell);
      count<<<1, 1>>>(cell);
      if (*way == 's') cudaStreamSynchronize(nullptr);
      if (*way == 'e') cudaEventRecord(last), cudaEventSynchronize(last);
      if (*way == 'd') cudaDeviceSynchronize();
      while (*way == 'p' && cudaStreamQuery(nullptr) == cudaErrorNotReady) {
      }
      for (cudaStream_t stream : {cudaStream_t(), first, second})
        not_ready += cudaStreamQuery(stream) != cudaSuccess;
    }
    printf("%s: %d not ready\n", way, not_ready);
  }
}
