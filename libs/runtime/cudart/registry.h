// The kernels and variables that a program's fat binaries registered, by their addresses on the host.
#pragma once

#include "cudart/functions.h"

namespace scalepy::cudart {

// `function` is a __global__ function or a cudaKernel_t. Its fat binary is loaded on first use.
CUkernel kernel_of(const void *function);
CUfunction function_of(const void *function);

// Under CUDA_MODULE_LOADING=EAGER, loads all that is registered into the current context. A load waits for
// the kernels that are running, so a program whose kernels wait for each other must not have one between
// launches.
void load_if_eager();

// The inverse of function_of. Gives its argument back if the program did not register that kernel.
void *host_function_of(CUfunction function);

struct DeviceVariable {
  CUdeviceptr address;
  size_t size;
};
DeviceVariable variable_of(const void *symbol);

// The address of part of a variable, checked to lie inside it.
void *address_in(const void *symbol, size_t offset, size_t bytes);

}  // namespace scalepy::cudart
