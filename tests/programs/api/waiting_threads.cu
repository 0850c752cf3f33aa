// While one thread waits for the device, another's calls on the same event and stream return at once.
#include <chrono>
#include <cstdio>
#include <functional>
#include <thread>

__global__ void hold(volatile int *is_open) {
  while (!*is_open) {
  }
}
__global__ void nothing() {}

cudaStream_t held, other;
cudaEvent_t event, second;
int *is_open, *cell;

void beside(const char *name, std::function<cudaError_t()> wait) {
  *is_open = false;
  hold<<<1, 1, 0, held>>>(is_open);
  cudaEventRecord(event, held);
  cudaError_t waited;
  std::thread waiter([&] { waited = wait(); });
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  printf("%s:", name);
  printf(" %d", cudaEventQuery(event));
  printf(" %d", cudaStreamQuery(held));
  printf(" %d", cudaStreamWaitEvent(other, event));
  printf(" %d", cudaEventRecord(second, held));
  printf(" %d", cudaEventRecord(event, held));
  printf(" %d", cudaMemsetAsync(cell, 0, 4, held));
  nothing<<<1, 1, 0, held>>>();
  __atomic_store_n(is_open, true, __ATOMIC_SEQ_CST);
  waiter.join();
  printf(", then %d %d\n", waited, cudaDeviceSynchronize());
}

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaMallocHost(&is_open, sizeof *is_open);
  cudaMalloc(&cell, sizeof *cell);
  cudaStreamCreateWithFlags(&held, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  cudaEventCreate(&second);
  nothing<<<1, 1>>>();  // a first launch may wait for the device
  cudaMemset(cell, 0, 4);
  cudaDeviceSynchronize();
  beside("stream", [] { return cudaStreamSynchronize(held); });
  beside("device", cudaDeviceSynchronize);
  beside("event", [] { return cudaEventSynchronize(event); });
}
