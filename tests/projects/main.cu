// Needs a device link with scale.cu, and a plain C++ object.
#include "report.h"

__device__ float scaled(float value);
__global__ void fill(float *values) { values[threadIdx.x] = scaled(threadIdx.x); }

int main() {
  float *values;
  cudaMalloc(&values, 32 * sizeof(float));
  fill<<<1, 32>>>(values);
  report(values, 32);
}
