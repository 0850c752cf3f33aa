// A program here prints each check that fails, and then "done". They hold for NVIDIA's own toolkit too.
#pragma once

#include <cuda.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>
#include <numeric>
#include <vector>

#define FAILS(call, error) \
  if (const int status_ = (call); status_ != int(error)) printf("line %d: %s gave %d\n", __LINE__, #call, status_)
#define OK(call) FAILS(call, 0)
#define EXPECT(...) \
  if (!(__VA_ARGS__)) printf("line %d: %s\n", __LINE__, #__VA_ARGS__)

using Ints = std::vector<int>;

inline Ints counting(int count, int first = 0) {
  Ints values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

template <class Pointer> Ints fetch(Pointer device, int count) {
  Ints values(count);
  OK(cudaDeviceSynchronize());
  OK(cudaMemcpy(values.data(), (const void *)device, count * sizeof(int), cudaMemcpyDefault));
  return values;
}

inline int *upload(const Ints &values) {
  int *device;
  OK(cudaMalloc(&device, values.size() * sizeof(int)));
  OK(cudaMemcpy(device, values.data(), values.size() * sizeof(int), cudaMemcpyHostToDevice));
  OK(cudaDeviceSynchronize());
  return device;
}

inline CUdeviceptr address(const void *pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

// Appends a decimal digit, so that a result shows what ran and in which order.
__global__ void append(int *value, int digit) { *value = *value * 10 + digit; }
