// flags: -rdc=true
// A variable is first declared as if for the host. Its address is still a constant on the device.
#include <cstdio>

extern const int late;
extern __device__ const int late;
__device__ const void *const addresses[] = {&late};
__device__ const int late = 11;

__global__ void show(int index) { printf("%d\n", *(const int *)addresses[index]); }

int main(int count, char **) {
  show<<<1, 1>>>(count - 1);
  return cudaDeviceSynchronize();
}
