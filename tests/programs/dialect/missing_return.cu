// flags: -w -O0
// A function may end without returning its value, if nobody uses that.
#include <cstdio>

__device__ int store(int *place) { *place = 7; }
__global__ void kernel(int *place) { store(place), ++*place; }
void show(int value) { printf("%d\n", value); }

int main() {
  int *place;
  cudaMallocManaged(&place, sizeof *place);
  kernel<<<1, 1>>>(place);
  cudaDeviceSynchronize();
  show(*place);
}
