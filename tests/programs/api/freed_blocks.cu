// Freed memory behaves as freed. A reset lets the driver hand out the same addresses again.
#include "check.h"

int main() {
  void *first, *second;
  cudaPointerAttributes attributes;
  OK(cudaMalloc(&first, 4 << 20));
  OK(cudaFree(first));
  FAILS(cudaFree(first), cudaErrorInvalidValue);
  OK(cudaPointerGetAttributes(&attributes, first));
  EXPECT(attributes.type == cudaMemoryTypeUnregistered);

  OK(cudaMalloc(&first, 4 << 20));
  OK(cudaFree(first));
  OK(cudaMalloc(&first, 4 << 20));
  OK(cudaMalloc(&second, 4 << 20));
  EXPECT(first != second);
  // Other processes may allocate at the same moment.
  size_t before = 0, after = 0, total;
  for (int tries = 0; tries < 100 && after != before + (4 << 20); tries++) {
    OK(cudaMemGetInfo(&before, &total));
    OK(cudaFree(second));
    OK(cudaMemGetInfo(&after, &total));
    OK(cudaMalloc(&second, 4 << 20));
  }
  EXPECT(after == before + (4 << 20));

  OK(cudaFree(first));
  for (int round = 0; round < 4; round++) {
    OK(cudaDeviceReset());
    for (const int count : {1 << 20, 250, 786433}) {
      int *block = upload(counting(count, round));
      EXPECT(fetch(block, count) == counting(count, round));
      OK(cudaFree(block));
    }
  }
  puts("done");
}
