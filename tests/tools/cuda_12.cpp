// Built with CUDA 12's headers. It uses what CUDA 13 changed, and each struct is followed by a guard.
#include <cuda_runtime_api.h>

#include <cassert>
#include <cstdio>

template <class T> struct Guarded {
  T value = {};
  long guard = -1;
  ~Guarded() { assert(guard == -1); }
};

int attribute(cudaDeviceAttr which) {
  int value;
  assert(!cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

int main() {
  Guarded<cudaDeviceProp> device;
  assert(!cudaGetDeviceProperties(&device.value, 0));
  assert(device.value.clockRate == attribute(cudaDevAttrClockRate) && device.value.major == 8);
  assert(device.value.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
  assert(device.value.sharedMemPerBlockOptin == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  assert(device.value.memoryPoolsSupported == 1);

  void *memory;
  Guarded<cudaPointerAttributes> pointer;
  assert(!cudaMallocManaged(&memory, 4096) && !cudaPointerGetAttributes(&pointer.value, memory));
  assert(pointer.value.type == cudaMemoryTypeManaged);
  int preferred = 9;
  assert(!cudaMemAdvise(memory, 4096, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  assert(!cudaMemRangeGetAttribute(&preferred, 4, cudaMemRangeAttributePreferredLocation, memory, 4096));
  assert(preferred == cudaCpuDeviceId && !cudaMemPrefetchAsync(memory, 4096, 0, 0));

  Guarded<cudaResourceDesc> given, kept;
  given.value.resType = cudaResourceTypeLinear;
  given.value.res.linear = {memory, cudaCreateChannelDesc(32, 0, 0, 0, cudaChannelFormatKindFloat), 4096};
  cudaTextureDesc sampling = {};
  cudaTextureObject_t texture;
  assert(!cudaCreateTextureObject(&texture, &given.value, &sampling, nullptr));
  assert(!cudaGetTextureObjectResourceDesc(&kept.value, texture) && kept.value.res.linear.devPtr == memory);

  cudaGraph_t graph;
  cudaGraphNode_t first, second, from, to;
  size_t count = 1;
  assert(!cudaGraphCreate(&graph, 0) && !cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
  assert(!cudaGraphAddEmptyNode(&second, graph, nullptr, 0) && !cudaGraphAddDependencies(graph, &first, &second, 1));
  assert(!cudaGraphGetEdges(graph, &from, &to, &count) && from == first && to == second);
  assert(!cudaGraphNodeGetDependencies_v2(second, &to, nullptr, &count) && to == first);
  puts("right");
}
