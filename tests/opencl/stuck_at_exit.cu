// The process ends, with its destructors and its status, though a kernel has faulted or never ends.
#include <unistd.h>

#include <cstdio>

__global__ void stick(volatile int *flag) {
  while (*flag == 0) continue;
}

struct Last {
  ~Last() { puts("destroyed"); }
} last;

int main(int count, char **) {
  int *flag = nullptr;
  if (count > 1 && (cudaMalloc(&flag, sizeof *flag) || cudaMemset(flag, 0, sizeof *flag))) return 1;
  stick<<<1, 1>>>(flag);
  if (!flag) puts(cudaGetErrorName(cudaDeviceSynchronize()));
  usleep(300'000);
  return 3;
}
