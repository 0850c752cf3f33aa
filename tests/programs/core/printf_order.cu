// The lanes of a warp print in the order of the statements, also round tests of one lane.
#include <cstdio>

__global__ void row() {
  const int lane = threadIdx.x;
  if (lane == 0) printf("before: ");
  printf("%d ", lane);
  if (lane == 0) printf("after\n");
}

int main() {
  row<<<1, 8>>>();
  return cudaDeviceSynchronize();
}
