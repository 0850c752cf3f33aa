// flags: -rdc=true
// The front end's rules that nvcc follows only for separate compilation. Each line begins with a rule's name.
#include <cstdio>

extern const int late;
extern __device__ const int late;
__device__ const void *const addresses[] = {&late};
__device__ const int late = 11;

__global__ void show(int index) {
  printf("late_memories: %d\n", *(const int *)addresses[index]);
}

int main(int count, char **) {
  show<<<1, 1>>>(count - 1);
  return cudaDeviceSynchronize();
}
