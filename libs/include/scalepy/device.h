// Everything that nvcc makes available in a .cu file without an #include.
#pragma once
#include "../vector_functions.h"
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
