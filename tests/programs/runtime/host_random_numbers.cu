// Starting the GPU and loading kernels take nothing from the sequence of rand().
#include <cstdio>
#include <cstdlib>

__global__ void nothing() {}

int main() {
  srand(7);
  const int first = rand();
  srand(7);
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  nothing<<<1, 1>>>();
  nothing<<<1, 1, 0, stream>>>();
  printf("status %d\n", cudaDeviceSynchronize());
  printf("same %d\n", rand() == first);
}
