// flags: -lcuda
#include <unistd.h>

#include <atomic>

#include "check.h"

CUcontext context;

// The parameters of a node that runs `append`.
struct Append {
  Append(int *value, int digit) : value(value), digit(digit) {
    launch = {nullptr, 1, 1, 1, 1, 1, 1, 0, arguments};
    OK(cudaGetFuncBySymbol(&launch.func, (void *)append));
  }
  operator const CUDA_KERNEL_NODE_PARAMS *() const { return &launch; }

  int *value, digit;
  void *arguments[2] = {&value, &digit};
  CUDA_KERNEL_NODE_PARAMS launch = {};
};

CUDA_MEMCPY3D copy_of(int *target, int *source) {
  CUDA_MEMCPY3D copy = {};
  copy.srcMemoryType = copy.dstMemoryType = CU_MEMORYTYPE_DEVICE;
  copy.srcDevice = address(source), copy.dstDevice = address(target);
  copy.WidthInBytes = 4, copy.Height = copy.Depth = 1;
  return copy;
}

void run(cudaGraph_t graph) {
  cudaGraphExec_t executable;
  OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
  OK(cuGraphLaunch(executable, nullptr));
  OK(cudaDeviceSynchronize());
  OK(cuGraphExecDestroy(executable));
}

// A graph's shape, and what happens when it is captured.
void shape() {
  cudaGraph_t graph, clone;
  cudaGraphNode_t first, second, spare, nodes[3], from, to;
  size_t count = 3;
  CUgraphNodeType type;
  int *value = upload({0});
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddKernelNode(&first, graph, nullptr, 0, Append(value, 1)));
  OK(cuGraphAddKernelNode(&second, graph, nullptr, 0, Append(value, 2)));
  OK(cuGraphAddEmptyNode(&spare, graph, &first, 1));
  OK(cuGraphRemoveDependencies(graph, &first, &spare, nullptr, 1));
  OK(cuGraphAddDependencies(graph, &second, &first, nullptr, 1));
  OK(cuGraphGetRootNodes(graph, nullptr, &count));
  EXPECT(count == 2);
  OK(cuGraphNodeGetType(spare, &type));
  EXPECT(type == 5);
  OK(cuGraphDestroyNode(spare));
  OK(cuGraphGetNodes(graph, nodes, &(count = 3)));
  EXPECT(count == 2);
  OK(cuGraphGetEdges(graph, &from, &to, nullptr, &(count = 1)));
  EXPECT(from == second && to == first);
  OK(cuGraphNodeGetDependencies(first, &from, nullptr, &count));
  OK(cuGraphNodeGetDependentNodes(second, &to, nullptr, &count));
  EXPECT(from == second && to == first);
  OK(cuGraphClone(&clone, graph));
  OK(cuGraphNodeFindInClone(&spare, first, clone));
  OK(cuGraphKernelNodeSetParams(spare, Append(value, 3)));
  CUDA_KERNEL_NODE_PARAMS launch;
  OK(cuGraphKernelNodeGetParams(spare, &launch));
  EXPECT(*(int *)launch.kernelParams[1] == 3);
  CUkernelNodeAttrValue attribute = {};
  attribute.priority = -1;
  OK(cuGraphKernelNodeSetAttribute(first, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &attribute));
  OK(cuGraphKernelNodeSetAttribute(second, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &attribute));
  OK(cuGraphKernelNodeCopyAttributes(first, second));
  OK(cuGraphKernelNodeGetAttribute(first, CU_KERNEL_NODE_ATTRIBUTE_PRIORITY, &(attribute = {})));
  EXPECT(attribute.priority == -1);
  char path[] = "/tmp/graphXXXXXX", text[8] = "";
  FILE *file = fdopen(mkstemp(path), "r");
  OK(cuGraphDebugDotPrint(graph, path, 0));
  EXPECT(fgets(text, sizeof text, file) && !strcmp(text, "digraph"));
  remove(path);

  cudaGraphExec_t executable;
  CUgraphExecUpdateResultInfo outcome;
  unsigned enabled;
  cuuint64_t flags;
  CUDA_GRAPH_INSTANTIATE_PARAMS parameters = {};
  OK(cuGraphInstantiateWithParams(&executable, graph, &parameters));
  OK(cuGraphExecGetFlags(executable, &flags));
  EXPECT(flags == 0);
  OK(cuGraphUpload(executable, nullptr));
  OK(cuGraphLaunch(executable, nullptr));
  OK(cuGraphExecUpdate(executable, clone, &outcome));
  OK(cuGraphLaunch(executable, nullptr));
  OK(cuGraphNodeSetEnabled(executable, second, 0));
  OK(cuGraphNodeGetEnabled(executable, second, &enabled));
  EXPECT(!enabled);
  OK(cuGraphExecKernelNodeSetParams(executable, first, Append(value, 4)));
  OK(cuGraphLaunch(executable, nullptr));
  EXPECT(fetch(value, 1)[0] == 21234);
  OK(cuGraphExecDestroy(executable));
  OK(cuGraphDestroy(clone));

  cudaStream_t stream;
  CUstreamCaptureStatus status;
  CUstreamCaptureMode mode = CUstreamCaptureMode(2);
  const cudaGraphNode_t *last;
  OK(cudaStreamCreate(&stream));
  value = upload({0});
  OK(cuThreadExchangeStreamCaptureMode(&mode));
  EXPECT(mode == 0);
  OK(cuThreadExchangeStreamCaptureMode(&mode));
  EXPECT(mode == 2);
  OK(cuStreamBeginCapture(stream, CUstreamCaptureMode(0)));
  append<<<1, 1, 0, stream>>>(value, 5);
  OK(cuStreamIsCapturing(stream, &status));
  EXPECT(status == 1);
  OK(cuStreamGetCaptureInfo(stream, &status, nullptr, &graph, &last, nullptr, &count));
  OK(cuGraphAddKernelNode(&first, graph, last, count, Append(value, 6)));
  OK(cuStreamUpdateCaptureDependencies(stream, &first, nullptr, 1, 1));
  OK(cuStreamEndCapture(stream, &graph));
  OK(cuStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, CUstreamCaptureMode(0)));
  append<<<1, 1, 0, stream>>>(value, 7);
  OK(cuStreamEndCapture(stream, &graph));
  run(graph);
  EXPECT(fetch(value, 1)[0] == 567);
}

void other_nodes() {
  cudaGraph_t graph, child, inner;
  cudaGraphNode_t fill, copy, nested, record, wait, host, general, unused;
  cudaEvent_t events[2], event;
  cudaGraphExec_t executable;
  int *values = upload({0, 0, 0}), counts[2] = {};
  for (cudaEvent_t &each : events) OK(cudaEventCreate(&each));
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphCreate(&child, 0));
  OK(cuGraphAddKernelNode(&unused, child, nullptr, 0, Append(values + 1, 2)));
  CUDA_MEMSET_NODE_PARAMS pattern = {address(values), 4, 9, 4, 1, 1};
  CUDA_MEMCPY3D transfer = copy_of(values + 2, values);
  CUDA_HOST_NODE_PARAMS call = {[](void *count) { ++*(int *)count; }, counts + 1};
  CUgraphNodeParams any = {CUgraphNodeType(3)};
  any.host = {call.fn, counts + 1};
  OK(cuGraphAddMemsetNode(&fill, graph, nullptr, 0, &pattern, context));
  OK(cuGraphAddMemcpyNode(&copy, graph, &fill, 1, &transfer, context));
  OK(cuGraphAddChildGraphNode(&nested, graph, &copy, 1, child));
  OK(cuGraphAddEventRecordNode(&record, graph, &nested, 1, events[1]));
  OK(cuGraphAddEventWaitNode(&wait, graph, &record, 1, events[1]));
  OK(cuGraphAddHostNode(&host, graph, &wait, 1, &call));
  OK(cuGraphAddNode(&general, graph, &host, nullptr, 1, &any));
  OK(cuGraphMemsetNodeGetParams(fill, &pattern));
  pattern.value -= 8;
  OK(cuGraphMemsetNodeSetParams(fill, &pattern));
  OK(cuGraphMemcpyNodeSetParams(copy, &(transfer = copy_of(values + 1, values))));
  OK(cuGraphMemcpyNodeGetParams(copy, &transfer));
  EXPECT(transfer.dstDevice == address(values + 1));
  OK(cuGraphHostNodeGetParams(host, &call));
  call.userData = (int *)call.userData - 1;
  OK(cuGraphHostNodeSetParams(host, &call));
  any.host.userData = counts;
  OK(cuGraphNodeSetParams(general, &any));
  OK(cuGraphEventRecordNodeSetEvent(record, events[0]));
  OK(cuGraphEventRecordNodeGetEvent(record, &event));
  EXPECT(event == events[0]);
  OK(cuGraphEventWaitNodeSetEvent(wait, events[0]));
  OK(cuGraphEventWaitNodeGetEvent(wait, &event));
  EXPECT(event == events[0]);
  size_t count;
  OK(cuGraphChildGraphNodeGetGraph(nested, &inner));
  OK(cuGraphGetNodes(inner, nullptr, &count));
  EXPECT(inner != child && count == 1);
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphLaunch(executable, nullptr));
  EXPECT(fetch(values, 3) == Ints{1, 12, 0} && counts[0] == 2);

  pattern.value = 3;
  OK(cuGraphExecMemsetNodeSetParams(executable, fill, &pattern, context));
  OK(cuGraphExecMemcpyNodeSetParams(executable, copy, &(transfer = copy_of(values + 2, values)), context));
  OK(cuGraphKernelNodeSetParams(unused, Append(values + 2, 4)));
  OK(cuGraphExecChildGraphNodeSetParams(executable, nested, child));
  OK(cuGraphExecEventRecordNodeSetEvent(executable, record, events[1]));
  OK(cuGraphExecEventWaitNodeSetEvent(executable, wait, events[1]));
  any.host.userData = call.userData = counts + 1;
  OK(cuGraphExecHostNodeSetParams(executable, host, &call));
  OK(cuGraphExecNodeSetParams(executable, general, &any));
  OK(cuGraphLaunch(executable, nullptr));
  EXPECT(fetch(values, 3) == Ints{3, 12, 34} && counts[1] == 2);
  float time;
  OK(cudaEventElapsedTime(&time, events[0], events[1]));
  EXPECT(time > 0);
}

void ownership() {
  cudaGraph_t graph;
  cudaGraphNode_t allocation, fill, copy, release;
  CUDA_MEM_ALLOC_NODE_PARAMS request = {}, found;
  int *value = upload({0});
  decltype(request.dptr) freed;
  size_t bytes = 0;
  request.poolProps.allocType = decltype(request.poolProps.allocType)(1);
  request.poolProps.location.type = decltype(request.poolProps.location.type)(1);
  request.bytesize = 4;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddMemAllocNode(&allocation, graph, nullptr, 0, &request));
  OK(cuGraphMemAllocNodeGetParams(allocation, &found));
  const CUDA_MEMSET_NODE_PARAMS pattern = {request.dptr, 4, 8, 4, 1, 1};
  const CUDA_MEMCPY3D transfer = copy_of(value, (int *)request.dptr);
  OK(cuGraphAddMemsetNode(&fill, graph, &allocation, 1, &pattern, context));
  OK(cuGraphAddMemcpyNode(&copy, graph, &fill, 1, &transfer, context));
  OK(cuGraphAddMemFreeNode(&release, graph, &copy, 1, request.dptr));
  OK(cuGraphMemFreeNodeGetParams(release, &freed));
  EXPECT(freed == found.dptr);
  run(graph);
  EXPECT(fetch(value, 1)[0] == 8);
  OK(cuDeviceGetGraphMemAttribute(0, CUgraphMem_attribute(1), &bytes));
  EXPECT(bytes >= 4);
  OK(cuGraphDestroy(graph));
  OK(cuDeviceGraphMemTrim(0));
  OK(cuDeviceSetGraphMemAttribute(0, CUgraphMem_attribute(1), &(bytes = 0)));
  OK(cuDeviceGetGraphMemAttribute(0, CUgraphMem_attribute(1), &bytes));
  EXPECT(bytes == 0);

  static std::atomic<bool> destroyed;
  cudaUserObject_t object;
  OK(cuGraphCreate(&graph, 0));
  OK(cuUserObjectCreate(&object, &destroyed, [](void *) { destroyed = true; }, 1, 1));
  OK(cuUserObjectRetain(object, 1));
  OK(cuGraphRetainUserObject(graph, object, 1, 0));
  OK(cuUserObjectRelease(object, 2));
  EXPECT(!destroyed);
  OK(cuGraphReleaseUserObject(graph, object, 1));
  for (int wait = 0; wait < 2000 && !destroyed; wait++) usleep(1000);
  EXPECT(destroyed);
}

void value_nodes() {
  CUgraph graph;
  CUgraphNode node;
  CUgraphExec executable;
  int *values = upload({0, 0});
  CUstreamBatchMemOpParams step = {};
  step.writeValue.operation = CU_STREAM_MEM_OP_WRITE_VALUE_32, step.writeValue.address = address(values);
  CUDA_BATCH_MEM_OP_NODE_PARAMS batch = {context, 1, &step}, found;
  OK(cuGraphCreate(&graph, 0));
  OK(cuGraphAddBatchMemOpNode(&node, graph, nullptr, 0, &batch));
  step.writeValue.value = 1;
  OK(cuGraphBatchMemOpNodeSetParams(node, &batch));
  OK(cuGraphBatchMemOpNodeGetParams(node, &found));
  EXPECT(found.paramArray->writeValue.value == 1);
  OK(cuGraphInstantiate(&executable, graph, 0));
  OK(cuGraphLaunch(executable, nullptr));
  step.writeValue.address += 4, step.writeValue.value = 2;
  OK(cuGraphExecBatchMemOpNodeSetParams(executable, node, &batch));
  OK(cuGraphLaunch(executable, nullptr));
  EXPECT(fetch(values, 2) == Ints{1, 2});
}

int main() {
  OK(cudaFree(nullptr));
  OK(cuCtxGetCurrent(&context));
  shape();
  other_nodes();
  ownership();
  value_nodes();
  puts("done");
}
