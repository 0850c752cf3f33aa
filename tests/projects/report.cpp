#include "report.h"

#include <cublas_v2.h>

#include <cstdio>

void report(const float *values, int count) {
  cublasHandle_t handle;
  float sum = 0;
  cublasCreate(&handle);
  cublasSasum(handle, count, values, 1, &sum);
  std::printf("%g\n", sum);
}
