// flags: -lcuda
// The driver's functions as CUDA 12 declared them, found by symbol and by version.
#include "check.h"

extern "C" {
CUresult create_context(CUcontext *, unsigned, CUdevice) asm("cuCtxCreate_v2");
CUresult elapsed_time(float *, CUevent, CUevent) asm("cuEventElapsedTime");
CUresult advise(CUdeviceptr, size_t, CUmem_advise, CUdevice) asm("cuMemAdvise");
CUresult prefetch(CUdeviceptr, size_t, CUdevice, CUstream) asm("cuMemPrefetchAsync_ptsz");
CUresult add_edges(CUgraph, const CUgraphNode *, const CUgraphNode *, size_t) asm("cuGraphAddDependencies");
CUresult copy_batch(CUdeviceptr *, CUdeviceptr *, size_t *, size_t, CUmemcpyAttributes *, size_t *, size_t,
                    size_t *, CUstream) asm("cuMemcpyBatchAsync");
}

template <class... Arguments> CUresult call_version(const char *name, int version, Arguments... arguments) {
  void *function = nullptr;
  OK(cuGetProcAddress(name, &function, version, 0, nullptr));
  return function ? reinterpret_cast<CUresult (*)(Arguments...)>(function)(arguments...)
                  : CUDA_ERROR_NOT_FOUND;
}

int main() {
  CUcontext context;
  unsigned flags;
  OK(cuInit(0));
  OK(call_version("cuCtxCreate", 11040, &context, (void *)nullptr, 0, unsigned(CU_CTX_SCHED_SPIN), 0));
  OK(cuCtxGetFlags(&flags));
  EXPECT((flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_SPIN);
  OK(create_context(&context, CU_CTX_SCHED_YIELD, 0));
  OK(cuCtxGetFlags(&flags));
  EXPECT((flags & CU_CTX_SCHED_MASK) == CU_CTX_SCHED_YIELD);

  CUstream stream;
  CUevent event;
  float milliseconds = -1;
  OK(cuStreamCreate(&stream, 0));
  OK(cuEventCreate(&event, 0));
  OK(cuEventRecord(event, stream));
  OK(cuEventSynchronize(event));
  OK(elapsed_time(&milliseconds, event, event));
  EXPECT(milliseconds == 0);

  CUdeviceptr managed, source = address(upload({7, 8}));
  int preferred = 9;
  OK(cuMemAllocManaged(&managed, 4096, CU_MEM_ATTACH_GLOBAL));
  OK(advise(managed, 4096, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, CU_DEVICE_CPU));
  OK(cuMemRangeGetAttribute(&preferred, 4, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, 4096));
  EXPECT(preferred == CU_DEVICE_CPU);
  OK(prefetch(managed, 4096, 0, nullptr));
  OK(cuCtxSynchronize());
  CUmemcpyAttributes order = {CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
  size_t bytes = 8, first = 0, failed;
  OK(copy_batch(&managed, &source, &bytes, 1, &order, &first, 1, &failed, stream));
  EXPECT(fetch(managed, 2) == Ints{7, 8});

  CUgraph graph;
  CUgraphNode nodes[2], from, to;
  size_t count = 1;
  OK(cuGraphCreate(&graph, 0));
  for (auto &node : nodes) OK(cuGraphAddEmptyNode(&node, graph, nullptr, 0));
  OK(add_edges(graph, &nodes[0], &nodes[1], 1));
  OK(call_version("cuGraphGetEdges", 12000, graph, &from, &to, &count));
  EXPECT(count == 1 && from == nodes[0] && to == nodes[1]);
  puts("done");
}
