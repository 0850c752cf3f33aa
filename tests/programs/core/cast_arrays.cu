// Arrays of narrow elements that are read and written as wide vectors, which nvcc's layout allows.
#include <cstdio>

__global__ void copy(const int4 *input, int4 *output, int valid) {
  volatile char before[3] = {1, 2, 3};
  const short padding[8] = {0, 0, 0, 0, 0, 0, 0, short(valid)};
  const void *source = threadIdx.x < valid ? (const void *)(input + threadIdx.x) : padding;
  output[threadIdx.x] = *(const int4 *)source;
  output[4 + threadIdx.x] = int4{before[threadIdx.x % 3]};
}

int main() {
  int4 *data;
  cudaMallocManaged(&data, 12 * sizeof *data);
  for (int index = 0; index < 4; index++) data[index] = {index, 10 + index, 20 + index, 30 + index};
  copy<<<1, 4>>>(data, data + 4, 2);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
  for (const int4 *each = data + 4; each < data + 12; each++)
    printf("%d %d %d %d\n", each->x, each->y, each->z, each->w);
}
