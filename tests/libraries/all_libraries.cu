// Linked into a shared library, this lets Python call the CUDA-X libraries.
#include <cublasLt.h>
#include <cufft.h>
#include <curand.h>
#include <cusparse.h>

__global__ void carries_the_targets() {}

void *one_of_each[] = {(void *)cublasCreate_v2, (void *)cublasLtCreate, (void *)cufftCreate,
                       (void *)curandCreateGenerator, (void *)cusparseCreate};

extern "C" void *allocate(size_t bytes) {
  void *memory = nullptr;
  cudaMallocManaged(&memory, bytes);
  return memory;
}

extern "C" int synchronize() { return cudaDeviceSynchronize(); }
