// An event may be used after its stream has gone, whatever the heap then holds.
#include <cstdio>
#include <vector>

__global__ void nothing() {}

int main() {
  cudaStream_t streams[8];
  cudaEvent_t events[8];
  for (int index = 0; index < 8; index++) {
    cudaStreamCreate(&streams[index]);
    cudaEventCreate(&events[index]);
    nothing<<<1, 1, 0, streams[index]>>>();
    cudaEventRecord(events[index], streams[index]);
  }
  for (const cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaDeviceSynchronize();

  // A stream whose memory holds ones looks to HIP as if it were capturing.
  std::vector<std::vector<int>> litter;
  litter.reserve(8 * 512);
  for (int words = 2048; words > 0; words -= 4) litter.insert(litter.end(), 8, std::vector(words, 1));

  for (const cudaEvent_t event : events) {
    float milliseconds;
    printf("%d", cudaEventQuery(event));
    printf(" %d", cudaEventSynchronize(event));
    printf(" %d", cudaStreamWaitEvent(nullptr, event));
    printf(" %d\n", cudaEventElapsedTime(&milliseconds, events[0], event));
  }
  for (const cudaEvent_t event : events) cudaEventDestroy(event);
  printf("%d\n", cudaDeviceSynchronize());
}
